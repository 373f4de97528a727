package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.MalformedJson;
import dev.sessioncontrol.json.internal.ValueWriter;
import dev.sessioncontrol.server.MethodException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An error as both protocols answer it. The details are those of a library's exception. */
final class Failure extends Exception {
  private static final long serialVersionUID = 1L;
  private static final int UNREADABLE = -32700;

  private final int status;
  private final int code;
  private final @Nullable SessionControlException details;

  private Failure(int status, int code, String text, @Nullable SessionControlException details) {
    super(text, null, false, false);
    this.status = status;
    this.code = code;
    this.details = details;
  }

  /** Returns the refusal of a request that no method has seen. */
  static Failure refusal(int status, int code, Reason reason, String text) {
    return new Failure(status, code, text, SessionControlException.of(reason, text));
  }

  static Failure of(Throwable thrown) {
    if (thrown instanceof Failure failure) {
      return failure;
    }
    if (thrown instanceof MethodException own) {
      return new Failure(own.httpStatus(), own.rpcCode(), own.getMessage(), null);
    }
    if (thrown instanceof MalformedJson malformed) {
      return badParams(malformed.getMessage());
    }
    if (thrown instanceof SessionControlException error) {
      return switch (error.reason()) {
        case BAD_ARGUMENT -> of(400, -32602, error);
        case NOT_FOUND -> of(404, -32004, error);
        case IN_USE, BLOCKED, STALE -> of(409, -32009, error);
        default ->
            error.kind() == Reason.Kind.UNSUPPORTED
                ? of(501, -32020, error)
                : of(502, -32000, error);
      };
    }
    Log.debug("A method failed", thrown);
    // Only the type is named: nobody has checked the message for secrets.
    String text =
        thrown instanceof OutOfMemoryError
            ? "The server ran out of memory. Ask for less at a time, or give it a larger heap."
            : "Internal error in the server: " + thrown.getClass().getName() + ".";
    return of(500, -32603, Checks.failure(Reason.DOOR_FAILED, Effect.UNKNOWN, text, null));
  }

  private static Failure of(int status, int code, SessionControlException error) {
    return new Failure(status, code, error.getMessage(), error);
  }

  static Failure badParams(String cause) {
    return refusal(400, -32602, Reason.BAD_ARGUMENT, MethodException.badParams(cause).getMessage());
  }

  static Failure unreadable(MalformedJson cause) {
    return refusal(
        400,
        UNREADABLE,
        Reason.BAD_ARGUMENT,
        "The request cannot be read: " + cause.getMessage() + ".");
  }

  static Failure invalid(int status, String text) {
    return refusal(status, -32600, Reason.BAD_ARGUMENT, text);
  }

  static Failure noSuchMethod(String text) {
    return refusal(
        404, -32601, Reason.TOO_OLD, text + " harness.v1.capabilities lists those there are.");
  }

  static Failure tooLarge() {
    return invalid(413, "The request is larger than 8 MiB.");
  }

  static Failure tooLargeForTheHeap() {
    return invalid(
        413,
        "The request needs more memory than the server has for one. Split it, or give the server a"
            + " larger heap.");
  }

  static Failure tooSlow(Duration limit) {
    return refusal(
        408,
        -32600,
        Reason.TIMED_OUT,
        "The request did not arrive within " + limit.toMillis() + " ms.");
  }

  static Failure busy(String text) {
    return refusal(503, -32002, Reason.UNREACHABLE, text + " Try again later.");
  }

  static Failure notLetIn(int status, String text) {
    return refusal(status, -32003, Reason.UNAUTHORIZED, text);
  }

  /** JSON-RPC answers such a request with no id, whatever it seems to have. */
  boolean isOfUnreadableText() {
    return code == UNREADABLE;
  }

  int status() {
    return status;
  }

  JsonMap forRpc() {
    return JsonMap.of("code", code).with("message", getMessage()).with("data", data());
  }

  JsonMap forHttp() {
    return JsonMap.of("error", getMessage()).with("data", data());
  }

  private @Nullable Object data() {
    return details == null ? null : ValueWriter.error(details);
  }
}
