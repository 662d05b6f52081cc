package cli

import (
	"github.com/spf13/cobra"

	"example.com/waybill/engine/operations"
	"example.com/waybill/engine/store"
)

func actionsCommand(a *app) *cobra.Command {
	var limit uint
	command := &cobra.Command{
		Use:     "actions",
		Short:   "List who did what, newest first",
		Example: "  engine actions\n  engine actions --json",
		Args:    cobra.NoArgs,
		RunE: a.operate(func(o *operator, _ []string) error {
			return listed(o, limit, func(paging operations.Paging) (operations.Page[store.AuditEntry], error) {
				return o.ops.Actions(o.ctx, paging)
			}, "Nobody has done anything yet.", "TIME\tWHO\tACTION\tTARGET\tRUN\tDETAIL", func(a *store.AuditEntry) []any {
				return []any{when(a.Time), a.Who, a.Action, a.Target, unlessZero(a.Run), a.Detail}
			})
		}),
	}
	addLimitFlag(command, &limit)
	return command
}
