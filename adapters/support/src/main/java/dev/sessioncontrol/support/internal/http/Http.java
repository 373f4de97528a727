package dev.sessioncontrol.support.internal.http;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends each request at most once, under a deadline, and knows whether it left. Thread-safe. */
public final class Http implements AutoCloseable {
  private @Nullable HttpSender sender;
  private boolean closed;

  public HttpReply send(Endpoint endpoint, HttpCall request, Deadline deadline) throws HttpFailure {
    return sender().send(endpoint, request, deadline);
  }

  /**
   * Returns the door that sends one request. No process is ended to give up, so a change that is
   * halfway needs no care.
   *
   * @param meaning reads the server's answer
   */
  public Door door(Endpoint endpoint, HttpCall call, Function<HttpReply, Receipt> meaning) {
    return Door.of(
        call.narrate(endpoint.url(call.path(), call.query())),
        (halfway, deadline) -> {
          try {
            return meaning.apply(send(endpoint, call, deadline));
          } catch (HttpFailure e) {
            return e.toReceipt();
          }
        });
  }

  @Override
  public void close() {
    HttpSender made;
    synchronized (this) {
      closed = true;
      made = sender;
    }
    if (made != null) {
      made.close();
    }
  }

  /** It is made for the first request, so that a harness that is not in use loads no HTTP class. */
  private synchronized HttpSender sender() throws HttpFailure {
    if (closed) {
      throw new HttpFailure(Checks.closedMeanwhile(), false);
    }
    if (sender == null) {
      sender = new HttpSender();
    }
    return sender;
  }
}
