package work_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"belay/db"
	"belay/internal/api"
	"belay/internal/apptest"
)

// Whatever agents, people and the clock do, a task is in progress exactly when
// one conversation or a person has it, and waits exactly when a question blocks it.
func TestTheQueueStaysConsistent(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w, random := start(t), rand.New(rand.NewPCG(seed, 1))
			keys := []string{w.file(api.NewTask{Title: "One"}), w.file(api.NewTask{Title: "Two"})}
			agents := []*apptest.Client{w.agent, conversation(w.agent, "second"), w.newAgent()}
			for step := range 250 {
				reply := w.randomStep(random, agents[random.IntN(len(agents))], keys[random.IntN(len(keys))])
				if reply.Status >= http.StatusInternalServerError {
					t.Fatalf("step %d: %s failed", step, reply.Address)
				}
				for number := range keys {
					if fault := w.inconsistency(int64(number + 1)); fault != "" {
						t.Fatalf("step %d, after %s: %s %s", step, reply.Address, keys[number], fault)
					}
				}
			}
		})
	}
}

func (w world) randomStep(random *rand.Rand, agent *apptest.Client, key string) *apptest.Reply {
	switch task := "/tasks/" + key; random.IntN(11) {
	case 0, 1:
		return agent.Post("/claims", nil)
	case 2:
		return agent.Post(task+"/report", api.Report{Summary: "Done"})
	case 3:
		return agent.Post(task+"/release", api.Release{Reason: "No", Blocked: random.IntN(3) == 0})
	case 4, 5:
		return agent.Post(task+"/questions", api.NewQuestion{Question: "Which?", Blocking: random.IntN(3) > 0})
	case 6:
		for _, question := range w.task(key).Questions {
			if question.State == api.QuestionOpen {
				return w.Owner.Post(fmt.Sprintf("%s/questions/%d/answer", shop, question.ID), "answer", "That one")
			}
		}
	case 7:
		statuses := []string{"queued", "queued", "queued", "queued", "backlog", "in_progress", "blocked", "in_review", "done", "cancelled"}
		return w.act(key, "status", "status", statuses[random.IntN(len(statuses))])
	case 8:
		w.Advance(time.Duration(random.IntN(150)) * time.Second)
	}
	return agent.Post("/tasks/"+key+"/renew", nil)
}

func (w world) inconsistency(number int64) string {
	ctx := w.t.Context()
	task, err := w.Store.TaskByNumber(ctx, w.Project.Project.ID, number)
	if err != nil {
		return err.Error()
	}
	claim, err := w.Store.LiveClaimOfTask(ctx, task.ID)
	isHeld := !db.IsMissing(err)
	open, _ := w.Store.OpenQuestionsOfTask(ctx, task.ID)
	isBlocked := false
	for _, question := range open {
		isBlocked = isBlocked || question.IsBlocking
	}
	switch {
	case isHeld && (claim.AgentID != task.AgentID || (task.Status != api.InProgress && task.Status != api.Waiting)):
		return fmt.Sprintf("is %s with agent %d, and held by agent %d", task.Status, task.AgentID, claim.AgentID)
	case !isHeld && task.Status == api.InProgress && (task.AgentID != 0 || task.AssigneeID == 0):
		return "is in progress with nobody"
	case isBlocked != (task.Status == api.Waiting):
		return fmt.Sprintf("is %s, and has a blocking question: %v", task.Status, isBlocked)
	}
	return ""
}
