package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.Optional;

/** Has the gateway create a conversation under a key of its own choosing, and looks that key up. */
final class CreateAttempt extends AbstractAttempt<Installation> {

  private final Gateway gateway = home.gateway();
  private final GatewayCall call = GatewayCall.create(change.mutation());

  CreateAttempt(Change<Installation> change) {
    super(change);
  }

  @Override
  protected Door door() {
    return gateway.door(call, payload -> Receipt.ok(SessionKeys.of(payload).orElse(null)));
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return Optional.of(gateway.version(deadline));
  }

  /** There is nothing to read yet, but a plan should tell of a gateway that cannot do it. */
  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    gateway.hello(deadline).checkOffers(call.method());
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    receipt
        .created()
        .flatMap(ref -> home.store().find(ref, deadline))
        .ifPresent(created -> snapshot.add(created.observation().build()));
  }
}
