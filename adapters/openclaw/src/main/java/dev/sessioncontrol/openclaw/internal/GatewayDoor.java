package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Sends one request to the gateway.
 *
 * @param meaning reads the payload of an answer that says ok
 */
record GatewayDoor(Gateway gateway, GatewayCall call, Function<JsonNode, Receipt> meaning)
    implements Door {
  @Override
  public String ran() {
    return call.method() + " " + gateway + " " + Json.write(call.params());
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    return gateway.change(call, meaning, deadline);
  }
}
