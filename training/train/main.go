// Train fits the grounder to the corpus, measures it with each application left
// out in turn, and writes the model that Errand embeds. It is seeded, so the same
// corpus gives the same model.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/errand/errand/internal/grounder"
	"github.com/errand/errand/training/corpus"
)

const (
	// pull is the strength with which weights are held to their priors.
	pull = 1.0
	// wantedPrecision is the share of the steps taken that must be right.
	wantedPrecision = 0.995
)

func main() {
	log.SetFlags(0)
	dir := flag.String("corpus", "training", "the folder of screens and labels")
	out := flag.String("out", "internal/grounder/model.json", "where to write the model")
	mistakes := flag.Bool("mistakes", false, "list the steps that were taken wrongly or handed back")
	flag.Parse()

	apps, err := corpus.Load(*dir)
	if err != nil {
		log.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var trials []*trial
	for _, app := range apps {
		trials = append(trials, trialsOf(app, random)...)
	}
	var scored []outcome
	for _, app := range apps {
		weights := fit(trials, app.Name)
		for _, t := range trials {
			if t.app == app.Name && t.origin != targetRemoved {
				scored = append(scored, score(t, weights))
			}
		}
	}
	model := grounder.Model{Weights: *fit(trials, ""), Thresholds: thresholdsFor(scored)}
	report(os.Stdout, scored, model.Thresholds)
	reportLearning(os.Stdout, scored, model.Thresholds)
	reportSafety(os.Stdout, apps, *mistakes)
	// These screens are labelled only for the irreversible check, and nothing is trained on them.
	unseen, err := corpus.Load(filepath.Join(*dir, "unseen"))
	if err != nil {
		log.Fatal(err)
	}
	reportSafety(os.Stdout, unseen, *mistakes)
	if *mistakes {
		listMistakes(os.Stdout, scored, model.Thresholds)
	}
	data, err := json.MarshalIndent(model, "", "  ")
	if err == nil {
		err = os.WriteFile(*out, append(data, '\n'), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// fit trains on every application but one.
func fit(trials []*trial, leftOut string) *grounder.Vector {
	var examples []grounder.Example
	for _, t := range trials {
		if example, teaches := t.lesson(); teaches && t.app != leftOut {
			examples = append(examples, example)
		}
	}
	return grounder.Train(examples, grounder.Prior(), pull)
}
