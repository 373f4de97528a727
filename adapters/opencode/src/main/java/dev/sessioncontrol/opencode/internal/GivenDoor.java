package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.util.function.BooleanSupplier;

/** Sends the request to the caller's server. */
record GivenDoor(AdapterClient server, HttpCall call) implements Door {
  @Override
  public String ran() {
    return server.narrate(call);
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    return server.change(call, deadline);
  }
}
