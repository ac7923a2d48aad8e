package sandbox

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// Patience is how long Await waits. It is long so that a busy machine causes no failure.
const Patience = 5 * time.Minute

// Await calls check until it returns nil. If it gives up, the error has the last complaint.
func Await(ctx context.Context, what string, check func(context.Context) error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, Patience, true, func(ctx context.Context) (bool, error) {
		err := check(ctx)
		// The attempt that the deadline cut short has nothing to say about the cause.
		if last == nil || ctx.Err() == nil {
			last = err
		}
		return err == nil, nil
	})
	if err != nil {
		return fmt.Errorf("gave up waiting for %s: %w", what, last)
	}
	return nil
}
