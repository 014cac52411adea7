package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

var jobListing = listing[nightshift.Job]{
	heading: "JOB CREATED STATUS TOOK CALLBACK AGENT SUBJECT", empty: "No jobs.",
	row: func(j nightshift.Job) []string {
		if j.Retrying != nil {
			j.Status += " (retrying)"
		}
		if j.ToolErrors > 0 {
			j.Status += fmt.Sprintf(" (tool errors: %d)", j.ToolErrors)
		}
		return []string{j.JobID, clock(j.CreatedAt), j.Status, took(j.LatencyMS), core.OrZero(j.Callback).Status, j.Agent, core.OrZero(j.Subject)}
	},
}

// ListJobs prints the newest jobs that match, or the soonest of those that are scheduled.
func (s Session) ListJobs(ctx context.Context, filter nightshift.ListJobsParams, limit int) error {
	filter.PageSize = pageSize(limit)
	if filter.Status == nightshift.StatusScheduled {
		return upcomingListing.show(s.Output, s.client.ListJobs(ctx, filter), limit)
	}
	return jobListing.show(s.Output, s.client.ListJobs(ctx, filter), limit)
}

// GetJob prints a job. With wait it does so once the job has ended, and fails unless it completed.
func (s Session) GetJob(ctx context.Context, id string, wait bool) error {
	job, err := s.client.GetJob(ctx, id)
	if err == nil && wait && !job.Final() {
		if job.Retrying != nil {
			s.note("! retrying: %s", retryText(*job.Retrying))
		}
		job, err = s.client.Wait(ctx, id)
	}
	if err == nil {
		err = s.show(job, describe(job))
	}
	if err == nil && wait {
		return outcome(job)
	}
	return err
}

func describe(j nightshift.Job) string {
	rows := [][]string{
		{"Job", j.JobID}, {"Status", j.Status}, {"Agent", j.Agent + labelled(", version ", number(core.OrZero(j.AgentVersion)))}, {"Subject", core.OrZero(j.Subject)}, {"Source", j.Source},
		{"Session", j.SessionID}, {"Created", clock(j.CreatedAt)}, {"Took", took(j.LatencyMS)}, {"Tokens", strconv.Itoa(j.Usage.TotalTokens)},
	}
	if j.RunAt != nil {
		rows = append(rows, []string{"Due", clock(*j.RunAt)})
	}
	if j.Cost != nil {
		rows = append(rows, []string{"Cost", money(j.Cost)})
	}
	if j.Model != nil {
		rows = append(rows, []string{"Model", *j.Model})
	}
	if j.Retrying != nil {
		rows = append(rows, []string{"Retrying", retryText(*j.Retrying)})
	}
	if j.Waiting.Reason != "" {
		rows = append(rows, []string{"Waits for", waitText(j.Waiting)})
	}
	if j.ToolErrors > 0 {
		rows = append(rows, []string{"Tool errors", strconv.Itoa(j.ToolErrors)})
	}
	if j.UnknownCalls > 0 {
		rows = append(rows, []string{"Unknown outcomes", fmt.Sprintf("%d: see nightshift calls list", j.UnknownCalls)})
	}
	if j.Callback != nil {
		rows = append(rows, []string{"Callback", fmt.Sprintf("%s (attempts: %d)", j.Callback.Status, j.Callback.Attempts)})
		if next := j.Callback.NextAttemptAt; !next.IsZero() {
			rows = append(rows, []string{"Next attempt", clock(next)})
		}
	}
	if j.Error != nil {
		rows = append(rows, []string{"Error", failure(j)})
	}
	if j.RetryOf != "" {
		rows = append(rows, []string{"Retry of", j.RetryOf})
	}
	if j.RetriedBy != "" {
		rows = append(rows, []string{"Retried by", j.RetriedBy})
	}
	for _, tool := range j.UnavailableTools {
		rows = append(rows, []string{"Left out", leftOut(tool)})
	}
	for _, held := range j.PendingApprovals {
		rows = append(rows, []string{"To approve", strings.TrimSpace(fmt.Sprintf("%s %s %s %s", held.CallID, held.Tool, held.Arguments, held.Reason))})
	}
	if result := resultText(j.Result); result != "" {
		return table(rows) + "\n" + result
	}
	return table(rows)
}

// The arguments are printed in full, because a person must decide on them.
var approvalListing = listing[nightshift.Approval]{
	heading: "JOB CALL EXPIRES APPROVER TENANT SUBJECT TOOL ARGUMENTS REASON", empty: "No call waits for a decision.",
	row: func(a nightshift.Approval) []string {
		return []string{a.JobID, a.CallID, clock(a.ExpiresAt), a.Approver, core.OrZero(a.TenantID), a.Subject, a.Tool, string(a.Arguments), a.Reason}
	},
}

// ListApprovals prints every held call that matches.
func (s Session) ListApprovals(ctx context.Context, filter nightshift.ListApprovalsParams) error {
	filter.PageSize = pageSize(0)
	return approvalListing.show(s.Output, s.client.ListApprovals(ctx, filter), 0)
}

// Decide approves or denies a held call.
func (s Session) Decide(ctx context.Context, id, callID string, decision nightshift.Decision) error {
	job, err := s.client.DecideApproval(ctx, id, callID, decision)
	if err != nil {
		return err
	}
	if stands := job.Decision; !stands.Changed {
		return s.show(job, fmt.Sprintf("Nothing was changed: %s had already decided the same.\n", cmp.Or(stands.DecidedBy, "someone")))
	}
	return s.show(job, map[bool]string{true: "Approved.\n", false: "Denied.\n"}[decision.Approved])
}

// Redeliver sends one job's callback again. Given a time and no id, it sends every callback that has failed since then.
func (s Session) Redeliver(ctx context.Context, ids []string, since time.Time) error {
	if since.IsZero() != (len(ids) == 1) {
		return Usagef("give either a job's id or --since")
	}
	if since.IsZero() {
		job, err := s.client.RedeliverCallback(ctx, ids[0])
		if err != nil {
			return err
		}
		return s.show(job, fmt.Sprintf("Sending the callback of job %s again.\n", job.JobID))
	}
	sent, err := s.client.RedeliverCallbacks(ctx, nightshift.RedeliverRequest{Since: since.UTC()})
	if err != nil {
		return err
	}
	return s.show(sent, fmt.Sprintf("Failed callbacks being sent again: %d\n", sent.Count))
}
