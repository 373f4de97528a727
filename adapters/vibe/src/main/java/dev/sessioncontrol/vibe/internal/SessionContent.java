package dev.sessioncontrol.vibe.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.content.StoredText;
import dev.sessioncontrol.support.internal.conversation.Tokens;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A session's folder, for a search or a count of usage. */
record SessionContent(StoredSession listed) implements StoredContent {
  @Override
  public ConversationReader open(Deadline deadline) {
    return new VibeTranscript(current(), deadline);
  }

  @Override
  public boolean mayHold(SearchQuery query, Scan scan) {
    Generation now = current();
    return Stream.concat(
            now.chunks(Generation.SHOWN).stream(),
            Stream.of(now.file(Generation.SHOWN), now.journal()))
        .anyMatch(StoredText.PLAIN.sieve(query, scan)::mayBeIn);
  }

  @Override
  public Optional<String> stamp(Scan scan) {
    return Optional.of(FileContent.stampOf(files()));
  }

  /** Vibe keeps one sum for a session. A subagent has its own, and a fork starts with none. */
  @Override
  public void usage(UsageCollector usage, Scan scan) {
    files().values().forEach(file -> usage.bytes(file.size()));
    StoredSession now =
        StoredSession.read(listed.folder()).orElseThrow(() -> Refs.gone(listed.row().ref()));
    JsonNode sum = now.head().path("tokenUsage");
    TokenCounts tokens =
        Tokens.of(
                sum.path("inputTokens"),
                sum.path("outputTokens"),
                sum.path("cachedInputTokens"),
                MissingNode.getInstance())
            .lessCachedInput()
            .counts();
    if (tokens != null) {
      usage.call(
          ModelCall.builder()
              .time(now.row().updatedAt())
              .model(now.row().model().orElse(null))
              .tokens(tokens)
              .build());
    }
  }

  /** Each turn ends with a new snapshot, so the one that was listed may be gone. */
  private Generation current() {
    return Generation.read(listed.folder()).orElseThrow(() -> Refs.gone(listed.row().ref()));
  }

  private Map<Path, BasicFileAttributes> files() {
    return StoreFiles.filesBelow(Folders.real(listed.folder()));
  }
}
