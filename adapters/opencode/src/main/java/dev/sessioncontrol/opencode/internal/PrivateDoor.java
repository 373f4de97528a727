package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Door;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Sends the request to the private server, which is started only now that there is one to send. */
final class PrivateDoor implements Door {
  private final Supplier<WarmPool<Path, PrivateServer>.Lease> leases;
  private final HttpCall call;
  private String ran;

  PrivateDoor(Supplier<WarmPool<Path, PrivateServer>.Lease> leases, HttpCall call) {
    this.leases = leases;
    this.call = call;
    this.ran = call.narrate("<private server>/" + String.join("/", call.path()));
  }

  @Override
  public String ran() {
    return ran;
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    try (WarmPool<Path, PrivateServer>.Lease lease = leases.get()) {
      Server server = lease.helper().awaitReady(deadline);
      ran = server.narrate(call);
      Receipt receipt = server.change(call, deadline);
      if (receipt.status() == Receipt.Status.LOST) {
        lease.discard();
      }
      return receipt;
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
  }
}
