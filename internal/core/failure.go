package core

import (
	"fmt"
)

// FailureCode is a job's error_code.
type FailureCode string

// Why a job can end without a result.
const (
	CodeCancelled       FailureCode = "cancelled"
	CodeInterrupted     FailureCode = "interrupted"
	CodeSubjectDisabled FailureCode = "subject_disabled"
	CodeGrantWithdrawn  FailureCode = "grant_withdrawn"
	CodeToolUnavailable FailureCode = "required_tool_unavailable"
	CodeToolFailed      FailureCode = "required_tool_failed"
	CodeAgentMissing    FailureCode = "agent_unavailable"
	CodeLimitReached    FailureCode = "limit_reached"
	CodeMaxSteps        FailureCode = "max_steps"
	CodeMaxTokens       FailureCode = "max_tokens"
	CodeMaxCost         FailureCode = "max_cost"
	CodeTimeout         FailureCode = "timeout"
	CodeModel           FailureCode = "model_error"
	CodeStuck           FailureCode = "model_stuck"
	CodeContextOverflow FailureCode = "context_overflow"
	CodeTruncated       FailureCode = "output_truncated"
	CodeRefused         FailureCode = "model_refused"
	CodeInvalidOutput   FailureCode = "invalid_output"
	CodeEmptyReply      FailureCode = "empty_reply"
	CodeCallAsText      FailureCode = "tool_call_as_text"
	CodeTerminated      FailureCode = "workflow_terminated"
	CodeInternal        FailureCode = "internal_error"
)

// Failure ends a job. Its message may quote a user or a model, so it is sealed and never logged.
type Failure struct {
	Code    FailureCode
	Message string
}

// Error gives the code alone, so that a Failure that reaches a log or Temporal leaks nothing.
func (f *Failure) Error() string { return string(f.Code) }

// Failf makes a Failure.
func Failf(code FailureCode, format string, args ...any) *Failure {
	return &Failure{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Status is the final status of a job that ends this way.
func (f *Failure) Status() Status {
	if f.Code == CodeCancelled || f.Code == CodeInterrupted || f.Code == CodeSubjectDisabled || f.Code == CodeGrantWithdrawn {
		return Cancelled
	}
	return Failed
}
