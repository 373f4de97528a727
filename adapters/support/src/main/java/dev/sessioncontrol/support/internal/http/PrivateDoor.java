package dev.sessioncontrol.support.internal.http;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Sends a request to a private server, which is started only now that there is one to send.
 *
 * @param <K> what makes two servers interchangeable
 */
public final class PrivateDoor<K> implements Door {
  private final WarmPool<K, PrivateServer> servers;
  private final K key;
  private final Function<Deadline, PrivateServer> launch;
  private final Function<Endpoint, Door> doorAt;
  private String ran;

  /** Takes the request, and what gives the door that sends it to a server that is ready. */
  public PrivateDoor(
      WarmPool<K, PrivateServer> servers,
      K key,
      Function<Deadline, PrivateServer> launch,
      HttpCall call,
      Function<Endpoint, Door> doorAt) {
    this.servers = servers;
    this.key = key;
    this.launch = launch;
    this.doorAt = doorAt;
    this.ran = PrivateServer.narrate(call);
  }

  @Override
  public String ran() {
    return ran;
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    AtomicReference<Door> door = new AtomicReference<>();
    return servers.change(
        key,
        () -> launch.apply(deadline),
        server -> {
          Door ready = doorAt.apply(server.awaitReady(deadline));
          ran = ready.ran();
          door.set(ready);
        },
        server -> server.change(requireNonNull(door.get()), halfway, deadline));
  }
}
