package dev.sessioncontrol.kimi.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.content.MarkedLines;
import dev.sessioncontrol.support.internal.content.StoredText;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A session's folder, for a search or a count of usage. */
record SessionContent(Path folder) implements StoredContent {
  private static final MarkedLines CALLS =
      new MarkedLines(
          List.of("llm.request", "usage.record"),
          "type time model modelAlias usage inputOther output inputCacheRead inputCacheCreation");

  @Override
  public ConversationReader open(Deadline deadline) {
    return Wire.open(folder);
  }

  @Override
  public boolean mayHold(SearchQuery query, Scan scan) {
    Path log = Wire.of(folder);
    return StoreFiles.exists(log) && StoredText.PLAIN.sieve(query, scan).mayBeIn(log);
  }

  @Override
  public Optional<String> stamp(Scan scan) {
    return StoreFiles.stat(Wire.of(folder)).map(FileContent::stampOf);
  }

  @Override
  public void usage(UsageCollector usage, Scan scan) {
    StoreFiles.filesBelow(folder).values().forEach(attributes -> usage.bytes(attributes.size()));
    logs().keySet().forEach(log -> offerCalls(log, usage, scan));
  }

  /** The logs are also stamped through links, which a size does not follow. */
  @Override
  public Optional<String> usageStamp(Scan scan) {
    return Optional.of(
        FileContent.stampOf(StoreFiles.filesBelow(folder)) + FileContent.stampOf(logs()));
  }

  /** Returns the log of the main agent and of each subagent. */
  private Map<Path, BasicFileAttributes> logs() {
    Map<Path, BasicFileAttributes> logs = new TreeMap<>();
    Path agents = folder.resolve(Wire.AGENTS);
    StoreFiles.folderNames(agents)
        .map(agent -> agents.resolve(agent).resolve(Wire.FILE))
        .forEach(log -> StoreFiles.stat(log).ifPresent(found -> logs.put(log, found)));
    return logs;
  }

  /**
   * A call has no id, but a fork's copy has the same agent, millisecond and counts. Its record
   * names the model by the user's alias, which the request before it explains.
   */
  private void offerCalls(Path log, UsageCollector usage, Scan scan) {
    Map<String, String> modelsByAlias = new HashMap<>();
    String agent = folder.relativize(log).toString();
    Consumer<JsonNode> visitor =
        record -> {
          String model = record.path("model").asText();
          TokenCounts tokens = Records.tokens(record.path("usage"));
          Instant time = Json.time(record.path("time"));
          if (Records.type(record).equals("llm.request")) {
            modelsByAlias.put(record.path("modelAlias").asText(), model);
          } else if (Records.type(record).equals("usage.record") && tokens != null) {
            usage.call(
                ModelCall.builder()
                    .id(time == null ? null : agent + " " + time + " " + tokens)
                    .time(time)
                    .model(modelsByAlias.getOrDefault(model, model))
                    .tokens(tokens)
                    .build());
          }
        };
    try (JsonLines lines = JsonLines.open(log)) {
      Wire.checkFormat(lines, log);
      CALLS.read(lines, log, usage, scan, visitor);
    } catch (IOException e) {
      throw StoreErrors.unreadable(log, e);
    }
  }
}
