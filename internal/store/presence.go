package store

import "context"

// presence tells the processes that share a store which of them are still there.
type presence interface {
	// join makes id alive until leave is called, or the process ends.
	join(ctx context.Context, id string) (leave func() error, err error)
	alive(ctx context.Context) (map[string]bool, error)
}

// Self returns the id by which other processes can tell that this one is alive.
func (s *Store) Self(ctx context.Context) (string, error) {
	s.joinMu.Lock()
	defer s.joinMu.Unlock()
	if s.self == "" {
		id := NewID("p")
		leave, err := s.join(ctx, id)
		if err != nil {
			return "", err
		}
		s.self, s.leave = id, leave
	}
	return s.self, nil
}

// Living returns the processes that have called Self and are still there.
func (s *Store) Living(ctx context.Context) (map[string]bool, error) { return s.alive(ctx) }

// Alive reports whether one process is.
func (s *Store) Alive(ctx context.Context, process string) (bool, error) {
	living, err := s.alive(ctx)
	return living[process], err
}
