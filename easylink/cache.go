package easylink

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

var errClosed = errors.New("the repository is closed")

// cache keeps the latest of something that calls share. One that is out of date is
// replaced, and released when the last call that uses it has ended.
type cache[T any] struct {
	once   sync.Once
	turn   chan struct{} // a lock that a cancelled call need not wait for
	latest *cached[T]
	failed failure
	closed bool
}

// failure is the last attempt to open something, if that failed and is not to be repeated yet.
type failure struct {
	key   any
	err   error
	until time.Time
}

type cached[T any] struct {
	value   T
	key     any
	release func() // may be nil
	users   atomic.Int32
}

func (e *cached[T]) leave() {
	if e != nil && e.users.Add(-1) == 0 && e.release != nil {
		e.release()
	}
}

// source says how to get what a cache holds.
type source[T any] struct {
	key     any          // what it is made from; must be comparable
	current func(T) bool // for what the key cannot tell; may be nil
	open    func() (T, error)
	release func(T) // may be nil

	retryAfter time.Duration // spares each of many calls the wait for what has just failed, such as a download
}

func (s *cache[T]) lock(ctx context.Context) error {
	s.once.Do(func() { s.turn = make(chan struct{}, 1) })
	select {
	case s.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *cache[T]) unlock() { <-s.turn }

// get returns a value that is current, and lasts until the call ends.
func (s *cache[T]) get(c *call, from source[T]) (value T, err error) {
	if err := s.lock(c.ctx); err != nil {
		return value, err
	}
	defer s.unlock()
	if s.closed {
		return value, errClosed
	}
	if s.latest == nil || s.latest.key != from.key || from.current != nil && !from.current(s.latest.value) {
		if from.retryAfter > 0 && s.failed.key == from.key && time.Now().Before(s.failed.until) {
			return value, s.failed.err
		}
		if value, err = from.open(); err != nil {
			if c.ctx.Err() == nil {
				s.failed = failure{from.key, err, time.Now().Add(from.retryAfter)}
			}
			return value, err
		}
		next := &cached[T]{value: value, key: from.key}
		if release := from.release; release != nil {
			next.release = func() { release(next.value) }
		}
		next.users.Store(1) // the cache itself
		s.latest.leave()
		s.latest = next
	}
	s.latest.users.Add(1)
	c.atEnd(s.latest.leave)
	return s.latest.value, nil
}

func (s *cache[T]) close() {
	_ = s.lock(context.Background())
	defer s.unlock()
	s.latest.leave()
	s.latest, s.closed = nil, true
}

// contentOf is the key for what is made from a small file. Times and sizes would miss a quick second write.
func contentOf(path string) string {
	content, _ := os.ReadFile(path) // whoever opens it reports the error
	return string(content)
}
