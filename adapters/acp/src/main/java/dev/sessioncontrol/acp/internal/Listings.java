package dev.sessioncontrol.acp.internal;

import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Chooses the lists to ask an agent for. Some, such as Qwen, list no folder but their own unless
 * they are asked for it. Thread-safe.
 */
final class Listings {
  /** By id, for a row that only its folder's list had. A look-up would take it for absent. */
  private final Map<String, String> folders = new ConcurrentHashMap<>();

  /** The whole list is asked for too, as it may spell the query's folder in yet another way. */
  SessionList forPage(AgentProcess process, PageRequest request) {
    SessionList list = process.list(null, request.deadline());
    for (String folder : request.query().cwd().map(Listings::spellings).orElse(List.of())) {
      StoreErrors.orReport(
          () -> {
            SessionList ofFolder = process.list(folder, request.deadline());
            list.addAll(ofFolder).forEach(id -> folders.put(id, folder));
          },
          request::report);
    }
    return list;
  }

  /** Returns a list that has the id, if the agent still lists it where it did for a page. */
  SessionList forId(AgentProcess process, String id, Deadline deadline) {
    SessionList list = process.list(null, deadline);
    String folder = folders.get(id);
    if (folder != null) {
      list.addAll(process.list(folder, deadline));
    }
    return list;
  }

  /** Notes the folder of a conversation that was started there, so that a look-up finds it. */
  void started(String id, Path folder) {
    folders.put(id, folder.toString());
  }

  /** An agent may compare folders as text. */
  private static List<String> spellings(Path folder) {
    return Stream.of(Folders.real(folder), folder.toAbsolutePath().normalize())
        .map(Path::toString)
        .distinct()
        .toList();
  }
}
