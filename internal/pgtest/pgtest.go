//go:build unix

// Package pgtest runs a PostgreSQL of its own, for tests and benchmarks.
package pgtest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // The database/sql driver.
)

// Server is a running PostgreSQL, on a temporary folder and a loopback port.
type Server struct {
	Address string
	DB      *sql.DB
	Process *os.Process
	folder  string
}

// Start makes a cluster and waits for it. Each setting is name=value.
func Start(ctx context.Context, settings ...string) (_ *Server, err error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if path, err := exec.LookPath("initdb"); err == nil {
		found = append(found, path)
	}
	if len(found) == 0 {
		return nil, errors.New("there is no initdb; install postgresql")
	}
	s := new(Server)
	if s.folder, err = os.MkdirTemp("", "errand-pg-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.Stop()
		}
	}()
	owner, err := unprivileged(s.folder)
	if err != nil {
		return nil, err
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(filepath.Dir(found[len(found)-1]), name), append([]string{"-D", s.folder}, args...)...)
		cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Credential: owner}
		return cmd
	}
	// A language's collation, as most servers have, orders text unlike SQLite.
	if out, err := command("initdb", "-U", "errand", "-A", "trust", "-E", "UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en", "--no-sync").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("initdb: %w: %s", err, out)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	port := strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
	_ = free.Close()
	args := []string{"-h", "127.0.0.1", "-p", port, "-k", ""}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	server := command("postgres", args...)
	if err := server.Start(); err != nil {
		return nil, err
	}
	s.Process, s.Address = server.Process, "postgres://errand@127.0.0.1:"+port+"/postgres?sslmode=disable"
	if s.DB, err = sql.Open("pgx", s.Address); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for err = s.DB.PingContext(ctx); err != nil && ctx.Err() == nil; err = s.DB.PingContext(ctx) {
		time.Sleep(20 * time.Millisecond)
	}
	return s, err
}

// unprivileged gives a folder to nobody if this is root, whom PostgreSQL refuses to run as.
func unprivileged(folder string) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, os.Chown(folder, uid, gid)
}

// Stop ends the server and deletes its data.
func (s *Server) Stop() {
	if s.DB != nil {
		_ = s.DB.Close()
	}
	if s.Process != nil && s.Process.Signal(syscall.SIGQUIT) == nil {
		_, _ = s.Process.Wait()
	}
	_ = os.RemoveAll(s.folder)
}
