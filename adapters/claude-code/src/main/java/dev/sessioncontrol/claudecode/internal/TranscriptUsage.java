package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Counts a conversation's usage, from all the files that hold some of it. Thread-safe. */
final class TranscriptUsage {
  /** A transcript, with the files of its folder and those of its subagents. */
  private record Part(
      TranscriptFile transcript, Map<Path, BasicFileAttributes> others, List<Path> subagents) {}

  final HiddenTranscripts hidden = new HiddenTranscripts();

  /** For each fork whose cost rests on another transcript, that one. */
  private final Map<Path, Path> sources = new ConcurrentHashMap<>();

  void count(TranscriptFile listed, UsageCollector usage, Scan scan) {
    Consumer<SessionControlException> report = failure -> usage.problem(failure.getMessage());
    List<Part> parts = partsOf(listed, report);
    for (Part part : parts) {
      usage.bytes(part.transcript().attributes().size());
      part.others().values().forEach(attributes -> usage.bytes(attributes.size()));
    }
    for (Part part : parts) {
      StoreErrors.orReport(() -> count(part, usage, scan, report), report);
    }
  }

  /** Returns text that changes with all that {@link #count} reads, but for the listed file. */
  Optional<String> stampOfOthers(TranscriptFile listed) {
    List<SessionControlException> doubts = new ArrayList<>();
    Map<Path, BasicFileAttributes> files = new TreeMap<>();
    for (Part part : partsOf(listed, doubts::add)) {
      TranscriptFile transcript = part.transcript();
      files.putAll(part.others());
      if (!transcript.equals(listed)) {
        files.put(transcript.path(), transcript.attributes());
      }
      Path source = sources.get(transcript.path());
      if (source != null) {
        // The fork's own entry tells a source that is gone from one that was not yet asked for.
        files.put(transcript.path(), transcript.attributes());
        StoreFiles.stat(source).ifPresent(attributes -> files.put(source, attributes));
      }
    }
    return doubts.isEmpty()
        ? Optional.of(files.isEmpty() ? "" : " " + FileContent.stampOf(files))
        : Optional.empty();
  }

  private void count(
      Part part, UsageCollector usage, Scan scan, Consumer<SessionControlException> report) {
    Path file = part.transcript().path();
    StoredCalls calls = new StoredCalls(part.transcript().id(), usage, scan);
    Costs costs = calls.read(file);
    for (Path subagent : part.subagents()) {
      StoreErrors.orReport(() -> calls.read(subagent), report);
    }
    costs.offer(usage, calls::answering, id -> costsOfSource(file, id, scan));
  }

  private List<CostState> costsOfSource(Path fork, String id, Scan scan) {
    Path source = fork.resolveSibling(id + TranscriptFile.SUFFIX);
    sources.put(fork, source);
    return StoreFiles.exists(source) ? StoredCalls.costStates(source, id, scan) : List.of();
  }

  /** Returns each transcript after those that were continued in it. */
  private List<Part> partsOf(TranscriptFile listed, Consumer<SessionControlException> report) {
    List<Part> parts = new ArrayList<>();
    addParts(listed, listed.path(), parts, report);
    return parts;
  }

  private void addParts(
      TranscriptFile transcript,
      Path listed,
      List<Part> parts,
      Consumer<SessionControlException> report) {
    Map<Path, BasicFileAttributes> others = new TreeMap<>();
    List<Path> subagents = new ArrayList<>();
    if (transcript.hasFolder()) {
      StoreErrors.orReport(() -> others.putAll(StoreFiles.filesBelow(transcript.folder())), report);
      Path folder = transcript.folder().resolve("subagents");
      others.keySet().stream()
          .filter(file -> file.startsWith(folder))
          .filter(file -> StoreFiles.name(file).endsWith(TranscriptFile.SUFFIX))
          .forEach(subagents::add);
    }
    for (Path file : hidden.of(transcript.path(), report)) {
      Optional<TranscriptFile> earlier = TranscriptFile.at(file);
      if (earlier.isEmpty()) {
        StoreFiles.stat(file).ifPresent(attributes -> others.put(file, attributes));
        subagents.add(file);
      } else if (!file.equals(listed)) {
        // Each has one owner, so a circle can only lead through the first.
        addParts(earlier.get(), listed, parts, report);
      }
    }
    parts.add(new Part(transcript, others, subagents));
  }
}
