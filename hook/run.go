package hook

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"pirules/state"
	"pirules/state/copies"
)

// Host is what a hook needs from its process.
type Host struct {
	Now func() time.Time
	// Progress tells the host, if it listens, what slow work begins and how long that may take. It may be nil.
	Progress func(text string, limit time.Duration)
}

// Effect is work that an outcome asks for. It is carried out once, after the state is saved and unlocked.
type Effect interface {
	// carryOut does the work. If the result has to be decided on, it returns it as an event, and else nil.
	carryOut(w *worker) Event
}

// worker is what an effect works with.
type worker struct {
	Host
	facts  *Facts
	config *Config
	store  state.Store
	reader *copies.Reader // nil until it is needed
	rest   []func()
}

// Run answers an event: it decides, saves, carries out the effects, and decides on their results in turn.
// The caller sends the verdict, and then calls finish for the work that the host need not wait for.
func Run(event Event, config *Config, host Host) (verdict Verdict, finish func()) {
	w := &worker{Host: host, facts: event.Common(), config: config, store: state.Store{Dir: config.Project.StateDir()}}
	total := w.settle(event)
	if total.Bell {
		w.later(func() { w.relayBell(total.Verdict) })
	}
	if w.facts.Masks != nil {
		total.Masks = config.Masks(*w.facts.Masks)
	}
	return total.Verdict, w.finish
}

// settle decides an event, and the results of its effects in turn.
func (w *worker) settle(event Event) Outcome {
	var total Outcome
	for queue := []Event{event}; len(queue) > 0; queue = queue[1:] {
		outcome := w.decideAndSave(queue[0])
		total.Add(outcome)
		for _, effect := range outcome.Effects {
			result := effect.carryOut(w)
			if result != nil {
				queue = append(queue, result)
			}
		}
	}
	return total
}

// later puts work off until the verdict has been sent.
func (w *worker) later(work func()) { w.rest = append(w.rest, work) }

func (w *worker) finish() {
	for ; len(w.rest) > 0; w.rest = w.rest[1:] {
		w.rest[0]()
	}
}

// decideAndSave returns an outcome that rests on no unsaved state. If the save fails, the outcome is thrown away,
// and the event is decided again with that known: an edit must not wait for a rule that can never be marked as sent.
func (w *worker) decideAndSave(event Event) Outcome {
	event.Common().Now = w.Now()
	saved := NewState(w.config.Project, w.facts)
	outcome := Decide(event, w.config, saved)
	err := saved.close()
	if err == nil {
		return outcome
	}
	unsaved := NewState(w.config.Project, w.facts)
	unsaved.fault = err
	return Decide(event, w.config, unsaved)
}

// slowly is an effect that needs no type of its own.
type slowly func(*worker) Event

func (s slowly) carryOut(w *worker) Event { return s(w) }

// decision is the result of such an effect.
type decision struct {
	*Facts
	then func(*Config, *State) Outcome
}

func (d decision) decide(config *Config, state *State) Outcome { return d.then(config, state) }

// afterwards returns an event that only adds an outcome to the verdict.
func (w *worker) afterwards(outcome Outcome) Event {
	return decision{w.facts, func(*Config, *State) Outcome { return outcome }}
}

// announce tells the host of slow work, if it listens.
func (w *worker) announce(text string, limit time.Duration) {
	if w.Progress != nil {
		w.Progress(text, limit)
	}
}

// untilHostLeaves returns a context that ends when the host asks this process to stop, or dies without asking.
func untilHostLeaves() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	parent := os.Getppid()
	go func() {
		for ctx.Err() == nil && os.Getppid() == parent {
			time.Sleep(250 * time.Millisecond)
		}
		stop()
	}()
	return ctx, stop
}
