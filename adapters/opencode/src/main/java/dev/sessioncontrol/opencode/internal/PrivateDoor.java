package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Sends the request to the private server, which is started only now that there is one to send. */
final class PrivateDoor implements Door {
  private final WarmPool<PrivateServer.Key, PrivateServer> servers;
  private final PrivateServer.Key key;
  private final Function<Deadline, PrivateServer> launch;
  private final HttpCall call;
  private String ran;

  PrivateDoor(
      WarmPool<PrivateServer.Key, PrivateServer> servers,
      PrivateServer.Key key,
      Function<Deadline, PrivateServer> launch,
      HttpCall call) {
    this.servers = servers;
    this.key = key;
    this.launch = launch;
    this.call = call;
    this.ran = call.narrate("<private server>/" + String.join("/", call.path()));
  }

  @Override
  public String ran() {
    return ran;
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    return servers.change(
        key,
        () -> launch.apply(deadline),
        server -> ran = server.awaitReady(deadline).door(call).ran(),
        server -> server.change(call, halfway, deadline));
  }
}
