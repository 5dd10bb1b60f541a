package errand

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/decide/builtin"
	"github.com/errand/errand/internal/monitor"
	"github.com/errand/errand/internal/verify"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// consult puts a question that the built-in decider is unsure of to the decision models, once.
func (r *run) consult(ctx context.Context, found *finding) error {
	if found.Sure || found.Tied || found.blocker != nil || found.consulted || len(r.x.models) == 0 || len(found.Options) == 0 {
		return nil
	}
	found.consulted = true
	decision, err := r.decideWith(ctx, r.x.chain, found.Question)
	if err == nil {
		found.Decision = decision
	}
	return err
}

// decideWith asks a chain that has models in it, and accounts for what that cost.
func (r *run) decideWith(ctx context.Context, chain decide.Chain, q *decide.Question) (decide.Decision, error) {
	defer timed(&r.metrics.DecideMS)()
	shared := allowanceOf(ctx)
	if asksModel := len(chain.Deciders) > 1 || chain.Deciders[0].Name() != builtin.Name; asksModel && !shared.spend(0) {
		return decide.Decision{}, handBack(task.CostLimit, "max_cost_usd has been spent, so no decision model was asked. Resume to go on.")
	}
	wantsPicture := slices.ContainsFunc(r.x.models, func(model decide.Decider) bool {
		seeing, ok := model.(interface{ WantsScreenshot() bool })
		return ok && seeing.WantsScreenshot()
	})
	if wantsPicture && q.Screen != nil && q.Screen == r.screen {
		// A screen that cannot be pictured safely is still described.
		if picture, err := r.picture(ctx); err == nil {
			q.Images = [][]byte{picture}
		}
	}
	decision, err := chain.Decide(ctx, q)
	q.Images = nil
	r.metrics.Add(decision.Usage)
	shared.spend(decision.Usage.CostUSD)
	if err != nil && ctx.Err() == nil {
		err = handBack(task.DeciderError, "%v. Nothing was done; resume to ask again.", err)
	}
	return decision, err
}

// ask has the decision models answer the ask checks about a screen, in place of their unknown results.
func (r *run) ask(ctx context.Context, s *screen.Screen, checks []task.Condition, results verify.Results) error {
	chain := decide.Chain{Deciders: r.x.models, Thresholds: r.x.chain.Thresholds}
	for i, check := range checks {
		if check.Ask == "" || len(chain.Deciders) == 0 {
			continue
		}
		found := &finding{Question: decide.YesNo(decide.Verify, r.task.Inputs.Expand(check.Ask))}
		found.Screen = s
		var err error
		if found.Decision, err = r.decideWith(ctx, chain, found.Question); err != nil {
			return err
		}
		r.decisions[r.record(found).ID] = found.Sure
		results[i].Seen = fmt.Sprintf("%s puts yes at %.2f, which is not sure enough", found.Backend, found.Probs[0])
		if found.Sure {
			results[i] = task.CheckResult{OK: new(found.Choice == 0), Seen: fmt.Sprintf("%s answers %s (%.2f)", found.Backend, found.option().Text, found.Confidence)}
		}
	}
	return nil
}

// judge completes results with the ask checks, and reports whether the checks
// are evidence: whether one of them was false before the run's last edit or submit.
func (r *run) judge(ctx context.Context, checks []task.Condition, results verify.Results) (evident bool, err error) {
	if !results.HoldUnasked(checks) {
		return false, nil
	}
	if err := r.ask(ctx, r.screen, checks, results); err != nil || !results.Hold() {
		return true, err
	}
	if r.baseline == nil {
		// With nothing done, it is enough that every step was found satisfied, but not that someone says so.
		return !r.claimed && !r.waived, nil
	}
	before := verify.All(r.baseline, checks, r.task.Inputs)
	if !before.AnyFalse() {
		err = r.ask(ctx, r.baseline, checks, before)
	}
	return before.AnyFalse(), err
}

// apiOptions returns the caller's tools, until the first GUI action.
func (r *run) apiOptions() []decide.Option {
	if r.page != nil {
		return nil
	}
	var list []decide.Option
	for i, api := range r.task.APIOptions {
		text := strings.TrimSuffix("call the API "+api.Tool+": "+screen.Line(api.Description, 300), ": ")
		list = append(list, decide.Option{Text: text, API: &r.task.APIOptions[i], Always: true})
	}
	return list
}

// considerAPI asks, before anything is touched, whether one of the caller's tools does the job.
func (r *run) considerAPI(ctx context.Context) (err error) {
	list := r.apiOptions()
	if len(list) == 0 {
		return nil
	}
	found := &finding{Question: &decide.Question{
		Kind: decide.Element, Text: "Does one of these tools do the whole goal?", Goal: r.task.Inputs.Expand(r.task.Goal), Inputs: r.task.Inputs,
		Options: append(list, decide.Option{Text: "use the GUI", Always: true}),
	}}
	// With no outline, the models see the tools beside the first screen's options instead.
	chain := r.x.chain
	if r.open {
		chain = chain.First()
	}
	if found.Decision, err = r.decideWith(ctx, chain, found.Question); err != nil || !found.Sure || found.option().API == nil {
		return err
	}
	end := useAPI(found.option().API)
	end.decision = new(r.record(found))
	return end
}

func useAPI(api *task.APIOption) *stopped {
	return &stopped{status: task.UseAPI, reason: task.APIChosen, api: api, message: "Call " + api.Tool + " instead. Nothing was touched."}
}

// monitor pauses the run at a step of a decision model's that the screen, and not the caller, seems to have asked for.
func (r *run) monitor(ctx context.Context, m *move) error {
	if m.found == nil || !slices.ContainsFunc(r.x.models, func(model decide.Decider) bool { return model.Name() == m.found.Backend }) {
		return nil
	}
	asked := r.task.Inputs.Expand(r.task.Goal) + " " + strings.Join(r.task.Inputs.Names(), " ")
	if step := m.found.Step; step != nil {
		asked += " " + strings.Join(slices.Concat(step.Name, step.Value), " ")
	}
	concern := monitor.Concern(m.screen, &m.Option, asked)
	// What the gate refuses in any case is left to the gate.
	if concern == "" || !r.allowed(m) {
		return nil
	}
	end := handBack(task.Monitor, "%s was not sent: %s. If it is really meant, resume with choose or with steps.", m.Describe(m.screen), concern)
	end.status = task.Paused
	r.offer(ctx, end, r.openQuestion(ctx, ""))
	return end
}
