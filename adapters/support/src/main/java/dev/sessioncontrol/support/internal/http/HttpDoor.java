package dev.sessioncontrol.support.internal.http;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Sends one request to a server.
 *
 * @param meaning reads the server's answer
 */
public record HttpDoor(
    Http http, Endpoint endpoint, HttpCall call, Function<HttpReply, Receipt> meaning)
    implements Door {
  @Override
  public String ran() {
    return call.narrate(endpoint.url(call.path(), call.query()));
  }

  /** No process is ended to give up, so a change that is halfway needs no care. */
  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    try {
      return meaning.apply(http.send(endpoint, call, deadline));
    } catch (HttpFailure e) {
      return e.toReceipt();
    }
  }
}
