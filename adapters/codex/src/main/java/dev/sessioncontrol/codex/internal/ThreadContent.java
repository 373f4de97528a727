package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.content.Sieve;
import dev.sessioncontrol.support.internal.content.StoredText;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A listed thread's rollouts, for a search or a count of usage. Its entries come from its newest
 * rollout and from those that this refers to, which may be another thread's. Its calls are in its
 * own rollouts, reverted ones too.
 */
record ThreadContent(CodexHome home, StoredThread listed, LazyWalk walk) implements StoredContent {
  @Override
  public ConversationReader open(Deadline deadline) {
    return new CodexTranscript(thread(deadline).current().orElseThrow(), null, walk);
  }

  @Override
  public boolean mayHold(SearchQuery query, Scan scan) {
    Sieve sieve = StoredText.PLAIN.sieve(query, scan);
    return history(scan.deadline())
        .map(rollouts -> rollouts.stream().anyMatch(rollout -> mayBeIn(rollout, sieve)))
        .orElse(true);
  }

  @Override
  public Optional<String> stamp(Scan scan) {
    return history(scan.deadline()).flatMap(ThreadContent::stampOf);
  }

  @Override
  public void usage(UsageCollector usage, Scan scan) {
    Map<RolloutName, Rollout> distinct = new TreeMap<>();
    for (Rollout rollout : own(scan.deadline())) {
      usage.bytes(rollout.size());
      distinct.put(rollout.name(), rollout);
    }
    distinct.values().forEach(rollout -> new RolloutCalls(rollout, walk, usage, scan).read());
  }

  @Override
  public Optional<String> usageStamp(Scan scan) {
    return stampOf(own(scan.deadline()));
  }

  /** Looks the thread up again only if it has been archived or compressed since it was listed. */
  private StoredThread thread(Deadline deadline) {
    return listed.current().filter(newest -> Files.exists(newest.path())).isPresent()
        ? listed
        : StoredThread.requireRollout(listed.id(), home, deadline);
  }

  /** A row names the newest rollout, and only a revert leaves older ones. */
  private List<Rollout> own(Deadline deadline) {
    StoredThread thread = thread(deadline);
    return thread.names().stream().anyMatch(name -> name.revision() != null)
        ? walk.get(deadline).rollouts(thread.id(), thread.names())
        : thread.rollouts();
  }

  /**
   * Returns the rollouts that the entries come from. If one is gone, or the newest does not start
   * as a rollout does, there is no answer, so that the reader gets to say what is wrong.
   */
  private Optional<List<Rollout>> history(Deadline deadline) {
    Rollout newest = listed.current().orElse(null);
    RolloutHead head = newest == null ? null : RolloutHead.readMeta(newest).orElse(null);
    if (newest == null || head == null) {
      return Optional.empty();
    }
    List<Rollout> rollouts = new ArrayList<>(List.of(newest));
    if (head.historyBase() != null) {
      Lineage earlier = Lineage.from(head.historyBase(), walk.get(deadline));
      if (earlier.lost().isPresent()) {
        return Optional.empty();
      }
      rollouts.addAll(earlier.rollouts());
    }
    return Optional.of(rollouts);
  }

  private static boolean mayBeIn(Rollout rollout, Sieve sieve) {
    try {
      return rollout.isCompressed() ? rollout.read(sieve::mayBeIn) : sieve.mayBeIn(rollout.path());
    } catch (IOException e) {
      throw StoreErrors.unreadable(rollout.path(), e);
    }
  }

  private static Optional<String> stampOf(List<Rollout> rollouts) {
    Map<Path, BasicFileAttributes> files = new LinkedHashMap<>();
    for (Rollout rollout : rollouts) {
      StoreFiles.stat(rollout.path())
          .ifPresent(attributes -> files.put(rollout.path(), attributes));
    }
    return files.size() == rollouts.size()
        ? Optional.of(FileContent.stampOf(files))
        : Optional.empty();
  }
}
