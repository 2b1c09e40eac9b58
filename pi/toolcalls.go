package pi

import (
	"errors"
	"fmt"

	"pirules/hook"
	"pirules/internal/project"
)

type toolCall struct {
	hook.ToolCall
	Request
}

// toolCalls is several calls that have arrived together. A script can make hundreds at once,
// and a process for each would cost many times what the calls do.
type toolCalls struct {
	toolCall
	Calls []Request `json:"calls"`
}

// answerEach sends a verdict for each call, in order, as if each had come alone.
func (b *toolCalls) answerEach(p *project.Project, conn connection) error {
	if len(b.Calls) == 0 {
		return errors.New(`the payload has no "calls"`)
	}
	config := hook.NewConfig(p, b.Common())
	for _, request := range b.Calls {
		single := b.toolCall
		single.Request = request
		config = config.ForNextEvent(single.Common())

		var verdict hook.Verdict
		err := complete(&single, p)
		if err == nil {
			var finish func()
			verdict, finish = hook.Run(&single, config, conn.host())
			defer finish()
		} else {
			// One call that cannot be read must not cost the others their verdicts.
			verdict.Decision = hook.Block
			verdict.Reason = fmt.Sprintf("pirules cannot read this call: %v.", err)
		}
		if err := conn.send(verdict); err != nil {
			return err
		}
	}
	return nil
}
