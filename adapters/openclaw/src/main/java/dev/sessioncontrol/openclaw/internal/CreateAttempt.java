package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;

/** Has the gateway create a conversation under a key of its own choosing, and looks that key up. */
final class CreateAttempt extends OpenClawAttempt {
  private final GatewayCall call;
  private final Gateway gateway;

  CreateAttempt(SessionMutation mutation, Installation installation) {
    super(installation);
    this.call = GatewayCall.create(mutation);
    this.gateway = installation.gateway();
  }

  @Override
  public String ran() {
    return call.narrate(gateway);
  }

  /** There is nothing to read yet, but a plan should tell of a gateway that cannot do it. */
  @Override
  public Snapshot before(Deadline deadline) {
    Hello hello = gateway.hello(deadline);
    if (!hello.methods().contains(call.method())) {
      throw hello.lacks(call.method());
    }
    return Snapshot.builder(store.source()).build();
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    return gateway.change(
        call, payload -> Receipt.ok(SessionKeys.of(payload).orElse(null)), deadline);
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(store.source());
    receipt
        .created()
        .flatMap(ref -> store.find(ref, deadline))
        .ifPresent(created -> snapshot.add(ChangeAttempt.observation(created).build()));
    return snapshot.build();
  }
}
