// Command shop serves the example shop on loopback:
//
//	SHOP_TOOL_SECRET=whsec_… go run ./examples/shop/cmd/shop
//
// PORT is 8090 by default. SHOP_TOOL_SECRET is the secret of the tools, and SHOP_CALLBACK_SECRET the one that
// your submits name. Each may list several, separated by commas.
package main

import (
	"cmp"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/examples/shop"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

func main() {
	toolSecrets := secrets("SHOP_TOOL_SECRET")
	if len(toolSecrets) == 0 {
		log.Fatal("SHOP_TOOL_SECRET is not set: give it the secret of the tools, as when nightshift.yaml was applied")
	}
	routes, orders := http.NewServeMux(), shop.New()
	routes.Handle("POST /tools/cancel_order", orders.CancelOrder(toolSecrets...))
	routes.Handle("POST /tools/refund", orders.Refund(toolSecrets...))
	routes.Handle("POST /callbacks", shop.Callbacks(func(callback nightshift.CallbackBody) error {
		log.Printf("job %s %s", callback.JobID, callback.Status)
		return nil
	}, secrets("SHOP_CALLBACK_SECRET")...))

	listener, err := net.Listen("tcp", "127.0.0.1:"+cmp.Or(os.Getenv("PORT"), "8090"))
	if err != nil {
		log.Fatalf("%v: set PORT to a free port", err)
	}
	log.Printf("listening on http://%s", listener.Addr())
	log.Fatal((&http.Server{Handler: routes, ReadTimeout: 10 * time.Second}).Serve(listener))
}

func secrets(variable string) []string {
	return strings.Fields(strings.ReplaceAll(os.Getenv(variable), ",", " "))
}
