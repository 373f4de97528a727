package dev.sessioncontrol.openclaw.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Does a verb by one request to the gateway. */
final class RpcDoor implements OpenClawDoor {
  private final SessionVerb verb;
  private final SessionMutation mutation;
  private final Gateway gateway;
  private @Nullable GatewayCall call;

  RpcDoor(SessionVerb verb, SessionMutation mutation, Gateway gateway) {
    this.verb = verb;
    this.mutation = mutation;
    this.gateway = gateway;
  }

  @Override
  public Activity aim(StoredSession target, Deadline deadline) {
    Optional<SessionControlException> refusal = gateway.hello(deadline).refusalOf(verb);
    if (refusal.isPresent()) {
      throw refusal.get();
    }
    call = GatewayCall.change(verb, mutation, target.sessionId());
    return new History(gateway, target).activity(deadline);
  }

  @Override
  public boolean stop(StoredSession target, Deadline deadline) {
    Receipt receipt =
        gateway.change(GatewayCall.abort(target.ref()), payload -> Receipt.ok(), deadline);
    if (receipt.status() != Receipt.Status.OK) {
      throw SessionControlException.of(
          receipt.reason(), "The turn could not be stopped. " + receipt.message());
    }
    new History(gateway, target).awaitIdle(deadline);
    return true;
  }

  /** Before the door is aimed there is no request, as for a conversation that needs no change. */
  @Override
  public String ran() {
    return call == null ? "" : call.narrate(gateway);
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    return gateway.change(requireNonNull(call, "the door was not aimed"), this::accepted, deadline);
  }

  private Receipt accepted(JsonNode payload) {
    return verb == SessionVerb.DELETE && !payload.path("deleted").asBoolean()
        ? Receipt.refused(
            Reason.DOOR_FAILED,
            "The gateway at "
                + gateway
                + " found nothing to delete. Check that it serves this store.")
        : Receipt.ok();
  }
}
