package devstack

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	sdklog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

const (
	queue       = "test"
	childDirVar = "DEVSTACK_TEST_DIR"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(childDirVar); dir != "" {
		stack, err := Start(context.Background(), Options{Dir: dir})
		if err != nil {
			panic(err)
		}
		_ = json.NewEncoder(os.Stdout).Encode(stack)
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	// Starting Temporal is too slow for -short.
	if flag.Parse(); !testing.Short() {
		m.Run()
	}
}

// startProcess runs a stack in a process of its own, and returns a way to kill -9 it.
func startProcess(t *testing.T, dir string) (*Stack, func()) {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), childDirVar+"="+dir)
	cmd.Stderr = os.Stderr
	_, err := cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	kill := func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(kill)
	line, err := bufio.NewReader(out).ReadBytes('\n')
	require.NoError(t, err)
	var stack Stack
	require.NoError(t, json.Unmarshal(line, &stack), "the stack must print nothing of its own")
	return &stack, kill
}

func start(t testing.TB, opts Options) *Stack {
	stack, err := Start(t.Context(), opts)
	require.NoError(t, err)
	t.Cleanup(stack.Stop)
	return stack
}

func dial(t testing.TB, address string) client.Client {
	c, err := client.Dial(client.Options{HostPort: address, Logger: sdklog.NewStructuredLogger(slog.New(slog.DiscardHandler))})
	require.NoError(t, err)
	t.Cleanup(c.Close)
	return c
}

func work(t testing.TB, c client.Client) {
	w := worker.New(c, queue, worker.Options{})
	w.RegisterWorkflow(echoWorkflow)
	w.RegisterActivity(echo)
	require.NoError(t, w.Start())
	t.Cleanup(w.Stop)
}

func echo(_ context.Context, text string) (string, error) { return text, nil }

func echoWorkflow(ctx workflow.Context, text string) (string, error) {
	ctx = workflow.WithStartToCloseTimeout(ctx, 10*time.Second)
	err := workflow.ExecuteActivity(ctx, echo, text).Get(ctx, &text)
	return text, err
}

func submit(t *testing.T, c client.Client, id string) {
	_, err := c.ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{ID: id, TaskQueue: queue}, echoWorkflow, id)
	require.NoError(t, err)
}

func requireFinishes(t *testing.T, c client.Client, id string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var result string
	require.NoError(t, c.GetWorkflow(ctx, id, "").Get(ctx, &result))
	require.Equal(t, id, result)
}
