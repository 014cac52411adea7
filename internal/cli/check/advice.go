package check

// advice is what is wrong, and what to do about it.
type advice struct{ problem, fix string }

const (
	redirectFix = "Use the final address, with its scheme and any trailing slash, and exempt it from sign-in."
	howToVerify = `Compute "sha256=" + the hex HMAC-SHA256 of the raw body, keyed by the whole secret with its whsec_ prefix, ` +
		"and look for it in X-Oberik-Signature; or use an SDK's verifier."
	passArguments = "If the handler reads the arguments before the signature, pass ones that it takes with --arguments."
)

var (
	unreachable = advice{
		"The handler gives no answer.",
		"Start it, and check the URL's scheme, host and port. It has " + probeTimeout.String() + " for each call.",
	}
	limited   = advice{"A rate limit answered, so the signature check was not seen.", "Allow 8 calls in a row, and run this again."}
	noHandler = advice{
		"A valid call and a forged one get the same answer, so either no handler takes a POST at this URL, or it checks no signature.",
		"Check the path. Verify the signature before anything else, and answer 401 to a bad one.",
	}
	sameAnswer = advice{
		"A valid call and a forged one get the same answer, so either it refuses valid calls, or it checks no signature, " +
			"or it words both refusals alike.",
		"Answer 401 to a bad signature and to nothing else, and run this again. Check that the handler holds this secret. " + passArguments,
	}
	validRefused = advice{
		"It refuses a valid call.",
		"Check that the handler holds this secret, and reads the body's bytes before any JSON parser does. " + howToVerify +
			" If it was the made-up subject that it refused, answer 403 or 404 for that.",
	}
	validCrashed = advice{
		"It crashes on a valid call.",
		"See its log. If it needs arguments, pass them with --arguments. To a subject that it does not know, answer 403 or 404.",
	}
	forgedAccepted = advice{
		"It accepts a forgery: anyone who knows the URL can act as any of your users.",
		howToVerify + " Answer 401 if it is not there: a 2xx counts as success, whatever its body says.",
	}
	unsignedAccepted = advice{
		"It accepts a call with no signature, so a forger can just leave it out.",
		"Treat a missing signature as a wrong one: answer 401.",
	}
	changedAccepted = advice{
		"It accepts a body that was changed after signing, so a captured call can be pointed at another user.",
		"Compute the signature over all of the body that arrived, and answer 401 if it differs.",
	}
	forgeryCrashed = advice{
		"It crashes where it should refuse. That shows as an outage, and hides a wrong secret.",
		"Answer 401, also when a header is missing or has an odd form.",
	}
	rotationRefused = advice{
		"It refuses a valid call that carries two signatures, so it would break as soon as you rotate the secret.",
		`Split X-Oberik-Signature at "," (or webhook-signature at " "), and accept the call if any part matches.`,
	}
	reserialised = advice{
		"It refuses a valid call whose JSON is written differently, so it will refuse real ones now and then.",
		"Verify the raw bytes as they arrived, not JSON that was parsed and written again: " +
			"express.raw() in Express, await request.body() in FastAPI, request.get_data() in Flask.",
	}
	replayAccepted = advice{
		"It accepts a call signed an hour ago, so whoever captures one can send it again.",
		"X-Oberik-Signature signs no time. Verify the Standard Webhooks headers, as the SDKs do, or refuse a call_id that you have seen.",
	}
)
