//go:build !windows

package cli

import "context"

// supervise runs the command line. Service managers here stop it with a signal, which it handles itself.
func supervise(execute func(context.Context) int) int { return execute(context.Background()) }
