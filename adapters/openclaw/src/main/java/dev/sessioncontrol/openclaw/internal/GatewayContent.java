package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.UsageCollector;
import java.time.Instant;

/** The history that a gateway shows of a conversation, for a search or a count of usage. */
record GatewayContent(Gateway gateway, StoredSession session) implements StoredContent {
  @Override
  public ConversationReader open(Deadline deadline) {
    return new GatewayTranscript(gateway, session)::read;
  }

  @Override
  public void usage(UsageCollector usage, Scan scan) {
    Instant created = session.row().createdAt().orElse(null);
    GatewayTranscript.Walk walk =
        new GatewayTranscript(gateway, session)
            .walkBack(
                parts -> {
                  JsonNode event = GatewayEvents.of(parts);
                  Messages.MEANING.call(event, created).ifPresent(usage::call);
                  return Messages.isReset(event);
                },
                scan.deadline());
    boolean wasReset = walk.stoppedAt().isPresent();
    if (wasReset || walk.unseen() > 0) {
      usage.problem(
          "The gateway at %s does not show %s. %s"
              .formatted(
                  gateway,
                  wasReset ? "what came before a reset" : "all of its messages",
                  GatewayTranscript.ADVICE));
    }
  }
}
