package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.conversation.PiRecords;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the events of one transcript, oldest first, and offers their calls of a model. A fork and a
 * rewind copy events into a new transcript, where they are older than its header.
 */
final class StoredCalls implements Consumer<JsonNode> {
  /** An event that matters here holds one of these. */
  static final List<String> MARKERS = List.of(PiRecords.USAGE_MARKER, "\"session\"");

  static final String KEYS = "type " + PiRecords.USAGE_KEYS;

  private final UsageCollector usage;
  private @Nullable Instant began;

  StoredCalls(UsageCollector usage) {
    this.usage = usage;
  }

  @Override
  public void accept(JsonNode event) {
    if (event.path("type").asText().equals("session")) {
      began = PiRecords.time(event);
    } else {
      Messages.MEANING.call(event, began).ifPresent(usage::call);
    }
  }
}
