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
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gin-gonic/gin"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/telemetry"
)

const (
	maxBody     = 1 << 20
	bodyTimeout = 30 * time.Second
)

// observe logs, measures and traces a request by its route's pattern. A path can be a secret, so none is recorded.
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
		span.End(status >= http.StatusInternalServerError)
		telemetry.RequestServed(method, route, status, took)
		level := slog.LevelDebug
		if status >= http.StatusBadRequest {
			level = slog.LevelInfo
		}
		slog.Log(ctx, level, "request", "method", method, "route", route, "status", status, "duration_ms", core.Millis(took))
	}()
	c.Next()
}

// checkURL unescapes the path's values, and refuses values that PostgreSQL could not compare.
func checkURL(c *gin.Context) {
	for i, param := range c.Params {
		value, err := url.PathUnescape(param.Value)
		if err != nil || core.CheckLabel(param.Key, value) != nil {
			abort(c, core.Errorf(core.NotFound, "%s: there is nothing by that name", param.Key))
			return
		}
		c.Params[i].Value = value
	}
	values, err := url.ParseQuery(c.Request.URL.RawQuery)
	if err != nil && !isHook(c) {
		abort(c, core.Errorf(core.Malformed, "the query string cannot be read: percent-encode its values"))
		return
	}
	for name, given := range values {
		if err := core.CheckLabel(core.Cut(name, 100), strings.Join(given, "")); err != nil && !isHook(c) {
			abort(c, err)
			return
		}
	}
}

// readBody reads the body within its limits. Except on a trigger's URL, where the bytes are signed, it is JSON whatever its type.
func readBody(c *gin.Context) {
	if c.FullPath() == "" {
		return
	}
	control := http.NewResponseController(c.Writer)
	_ = control.SetReadDeadline(time.Now().Add(bodyTimeout))
	content, err := io.ReadAll(http.MaxBytesReader(c.Writer, c.Request.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		abort(c, core.Errorf(core.TooLarge, "the body is larger than 1 MiB: send less, or give the agent a tool that fetches it"))
		return
	} else if err != nil {
		abort(c, core.Errorf(core.Malformed, "the body did not arrive whole within %s: send it again", bodyTimeout))
		return
	}
	_ = control.SetReadDeadline(time.Time{})
	if !isHook(c) {
		if !utf8.Valid(content) {
			abort(c, core.Errorf(core.Malformed, "the body is not UTF-8, so it is not JSON: save it as UTF-8"))
			return
		}
		content = bytes.TrimPrefix(content, []byte("\uFEFF"))
		c.Request.Header.Set("Content-Type", "application/json")
	}
	c.Request.Body = io.NopCloser(bytes.NewReader(content))
}

func isHook(c *gin.Context) bool { return strings.HasPrefix(c.FullPath(), "/hooks/") }
