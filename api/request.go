package api

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/telemetry"
)

const (
	maxBody     = 1 << 20
	bodyTimeout = 30 * time.Second
)

// bodyKey is where readBody leaves the body in a Gin context.
type bodyKey struct{}

// observe logs, measures and traces a request. It records the route's pattern and never the path, because a trigger's
// path is a secret.
func observe(c *gin.Context) {
	start, route, method := time.Now(), c.FullPath(), c.Request.Method
	if route == "" {
		route, method = "unknown", "other"
	}
	ctx, span := telemetry.StartSpan(telemetry.ContinueTrace(c.Request.Context(), c.GetHeader(telemetry.TraceHeader)), method+" "+route)
	c.Request = c.Request.WithContext(ctx)
	c.Header("X-Content-Type-Options", "nosniff")
	c.Header("Cache-Control", "no-store")
	defer func() {
		if cause := recover(); cause != nil {
			abort(c, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
		status, took := c.Writer.Status(), time.Since(start)
		errorType := ""
		if status >= http.StatusInternalServerError {
			errorType = strconv.Itoa(status)
		}
		span.End(errorType)
		telemetry.RequestServed(method, route, status, took)
		level := slog.LevelDebug
		if status >= http.StatusBadRequest {
			level = slog.LevelInfo
		}
		slog.Log(ctx, level, "request", "method", method, "route", route, "status", status, "duration_ms", core.Millis(took))
	}()
	c.Next()
}

// checkURL unescapes the path's values, and refuses text that PostgreSQL would reject, such as a NUL or invalid UTF-8.
func checkURL(c *gin.Context) {
	for i, param := range c.Params {
		value, err := url.PathUnescape(param.Value)
		if err != nil || core.CheckLabel(param.Key, value) != nil {
			abort(c, core.Errorf(core.NotFound, "%s: there is nothing by that name", param.Key))
			return
		}
		c.Params[i].Value = value
	}
	if route := c.FullPath(); strings.HasPrefix(route, "/v1/") || strings.HasPrefix(route, "/api/") {
		if err := checkQuery(c.Request.URL.RawQuery); err != nil {
			abort(c, err)
		}
	}
}

// checkQuery refuses invalid text, and repeated or empty parameters. An empty ?subject= would otherwise list every
// subject's jobs.
func checkQuery(query string) error {
	values, err := url.ParseQuery(query)
	if err != nil {
		return core.Errorf(core.Malformed, "the query string cannot be read: percent-encode its values")
	}
	for name, given := range values {
		field := core.Cut(name, 100)
		switch {
		case len(given) > 1:
			return core.Invalidf(field, "appears twice: send it once")
		case given[0] == "" && !mayBeEmpty(name):
			return core.Invalidf(field, "is empty: give it a value, or leave it out")
		}
		if err := core.CheckLabel(field, given[0]); err != nil {
			return err
		}
	}
	return nil
}

// readBody reads the body, and treats it as JSON whatever its Content-Type. A trigger reads its own body, because the
// exact bytes are signed.
func readBody(c *gin.Context) {
	if c.FullPath() == "" || isUpload(c) || isTriggerURL(c) {
		return
	}
	limit, otherwise := int64(maxBody), "upload it with POST /v1/files"
	if isApply(c) {
		limit, otherwise = maxApplyBody, "apply one section at a time"
	}
	content, err := readLimited(c, limit, "send less, or "+otherwise)
	if err != nil {
		abort(c, err)
		return
	}
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	c.Set(bodyKey{}, content)
	c.Request.Header.Set("Content-Type", "application/json")
	c.Request.Body = io.NopCloser(bytes.NewReader(content))
}

// readLimited reads the body within the limits on size and time. The fix is what a body that is too large is told.
func readLimited(c *gin.Context, limit int64, fix string) ([]byte, error) {
	control := http.NewResponseController(c.Writer)
	_ = control.SetReadDeadline(time.Now().Add(bodyTimeout))
	content, err := io.ReadAll(http.MaxBytesReader(c.Writer, c.Request.Body, limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, core.Errorf(core.TooLarge, "the body is larger than %d MiB: %s", limit>>20, fix)
	} else if err != nil {
		return nil, core.Errorf(core.Malformed, "the body did not arrive whole within %s: send it again", bodyTimeout)
	}
	_ = control.SetReadDeadline(time.Time{})
	return content, nil
}
