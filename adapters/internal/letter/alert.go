package letter

import (
	"fmt"
	"strings"

	"example.com/waybill/dsl"
)

// maxDescription leaves room in the body for what follows it.
const maxDescription = maxBody / 2

// alertText says what failed, why, and what to do. It leaves out the payload, which is business data.
func alertText(env *dsl.Env) (subject, body string) {
	failure := env.Error
	subject = fmt.Sprintf("%s: %s at %s", env.Application, strings.ReplaceAll(failure.Kind, "_", " "), failure.Port)

	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n%s\n\n", subject, cut(failure.Description, maxDescription, "..."))
	if failure.Command != "" {
		fmt.Fprintf(&text, "To deal with it, run:\n\n    %s\n\n", strings.ReplaceAll(failure.Command, "\n", "\n    "))
	}
	if failure.MessageType != "" {
		fmt.Fprintf(&text, "Message type: %s\n", failure.MessageType)
	}
	if failure.Attempts > 0 {
		fmt.Fprintf(&text, "Attempts: %d\n", failure.Attempts)
	}
	if env.Run.Id != 0 {
		fmt.Fprintf(&text, "Run: %d, started by %s\n", env.Run.Id, env.Run.ReceivePort)
	}
	return subject, text.String()
}
