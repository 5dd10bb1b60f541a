//go:build linux

package faults

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/errand/errand/task"
)

// limitFiles makes the server's writes fail past that size of a file, as they would on a full disk. A browser that it has already started is not affected.
func (s *server) limitFiles(t testing.TB, size uint64) {
	check(t, unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
}

func TestAFullDiskStopsTheRunBeforeItsNextAction(t *testing.T) {
	t.Parallel()
	shop, m, endings := newShop(t), newMachine(t), newTally(t)
	s, results := m.start(t), map[int]*task.Result{}
	results[0] = s.finish(t, shop, 0)
	// Each round has more room, until a whole order fits.
	for number, room := 1, 0; number == 1 || results[number-1].Status != task.Done; number, room = number+1, room+scaled(40_000, 3000) {
		log, err := os.Stat(filepath.Join(m.home, "errand.db-wal"))
		check(t, err)
		s.limitFiles(t, uint64(log.Size())+uint64(room))
		_, subtask := shop.order(number)
		result, err := s.run(t.Context(), subtask)
		check(t, err)
		if result.Status != task.Done && result.Reason != task.StoreError || room == 0 && len(result.Steps) > 0 {
			t.Fatalf("with %d bytes free: %+v", room, result)
		}
		results[number] = result
		endings.add(result)
	}
	s.limitFiles(t, unix.RLIM_INFINITY)
	results[-1] = s.finish(t, shop, -1)
	check(t, s.Process.Kill())
	s.stop()
	m.wantNoBrowser(t)
	rows := audit(t, m.home)
	for number, result := range results {
		shop.judge(t, number, result, rows)
	}
}

func TestAFullDiskAtTheStartIsNotTakenForDamage(t *testing.T) {
	t.Parallel()
	shop, m := newShop(t), newMachine(t)
	audit(t, m.home)
	s := m.start(t)
	s.limitFiles(t, 0)
	_, subtask := shop.order(1)
	if _, err := s.run(t.Context(), subtask); err == nil || strings.Contains(err.Error(), "damaged") || !strings.Contains(err.Error(), "errand.db") {
		t.Errorf("got %v", err)
	}
	if left := m.temporaryFiles(t); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
	s.limitFiles(t, unix.RLIM_INFINITY)
	s.finish(t, shop, 2)
}
