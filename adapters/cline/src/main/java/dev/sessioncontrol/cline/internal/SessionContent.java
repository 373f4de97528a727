package dev.sessioncontrol.cline.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a search and a count of usage read of a session. */
record SessionContent(Session session) implements StoredContent {

  private static final RecordKeys CALL_KEYS = RecordKeys.of("id ts", "modelInfo metrics");

  @Override
  public ConversationReader open(Deadline deadline) {
    return new ClineTranscript(session);
  }

  @Override
  public Optional<String> stamp(Scan scan) {
    return Optional.of(FileContent.stampOf(files()));
  }

  /** Counts the subagents too, which have files of their own and are not listed. */
  @Override
  public void usage(UsageCollector usage, Scan scan) {
    files()
        .forEach(
            (file, attributes) -> {
              usage.bytes(attributes.size());
              if (StoreFiles.name(file).endsWith(Session.MESSAGES)) {
                StoreErrors.orReport(
                    () -> count(file, usage, scan.deadline()),
                    unreadable -> usage.problem(unreadable.getMessage()));
              }
            });
  }

  /** Adds the files that the entries come from, which may be links or lie elsewhere. */
  private Map<Path, BasicFileAttributes> files() {
    Map<Path, BasicFileAttributes> files = new TreeMap<>();
    session.files().forEach((file, attributes) -> files.put(Folders.real(file), attributes));
    for (Path file : List.of(session.messages(), session.compaction())) {
      StoreFiles.stat(file).ifPresent(attributes -> files.put(Folders.real(file), attributes));
    }
    return files;
  }

  private static void count(Path file, UsageCollector usage, Deadline deadline) {
    try (MessageFile log = MessageFile.open(file, deadline)) {
      log.damage().ifPresent(what -> usage.problem("Passed over " + what + "."));
      for (Line place : log.messages()) {
        deadline.check("counting tokens");
        JsonNode message = log.content().parse(place, CALL_KEYS);
        TokenCounts tokens = Messages.tokensOf(message);
        if (tokens != null) {
          usage.call(
              ModelCall.builder()
                  .id(callId(message))
                  .time(Json.time(message.path("ts")))
                  .model(Messages.modelOf(message))
                  .tokens(tokens)
                  .cost(Json.amount(message.at("/metrics/cost")))
                  .build());
        }
      }
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  /** A fork's copy keeps the id and the time. The id alone is too short to be unique. */
  private static @Nullable String callId(JsonNode message) {
    String id = Json.text(message.path("id"));
    return id == null ? null : id + " " + message.path("ts").asText();
  }
}
