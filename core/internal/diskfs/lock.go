package diskfs

import (
	"context"
	"time"

	"github.com/gofrs/flock"
)

// Lock takes the system's lock on a file, which ends with the process however
// that ends. If another process has it, Lock calls waiting, and waits.
func Lock(ctx context.Context, file string, waiting func()) (unlock func(), err error) {
	lock := flock.New(file)
	locked, err := lock.TryLock()
	if err == nil && !locked {
		waiting()
		_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}
