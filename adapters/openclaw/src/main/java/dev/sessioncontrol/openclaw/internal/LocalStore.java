package dev.sessioncontrol.openclaw.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.KeptDatabases;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the state folder, in which each agent has a store of its own. */
record LocalStore(OpenClawHome home, KeptDatabases databases) implements SessionStore {

  @Override
  public Optional<StoredSession> find(SessionRef ref, Deadline deadline) {
    try (AgentStore store = open(SessionKeys.agentOf(ref), deadline)) {
      return store.find(ref).map(session -> store.titled(session, deadline));
    }
  }

  @Override
  public Optional<String> lastReset(StoredSession session, Deadline deadline) {
    return Optional.ofNullable(session.revision()).map(revision -> "revision " + revision);
  }

  /** Only a delete asks, and that is refused for the releases that have no database. */
  @Override
  public boolean holdsTranscript(StoredSession session, Deadline deadline) {
    try (DatabaseStore store = openDatabase(SessionKeys.agentOf(session.ref()), deadline)) {
      return store.holdsTranscript(session);
    }
  }

  /** A child may be another agent's. That agent's store being unreadable stops no delete. */
  @Override
  public List<StoredSession> linkedTo(StoredSession session, Deadline deadline) {
    List<StoredSession> children = new ArrayList<>();
    for (String agent : agents().toList()) {
      StoreErrors.orReport(
          () -> {
            try (AgentStore store = open(agent, deadline)) {
              children.addAll(store.linkedTo(session.ref().id()));
            }
          },
          unreadable -> {});
    }
    return children;
  }

  @Override
  public void addParts(StoredSession session, PartCollector parts, Deadline deadline) {
    try (AgentStore store = open(SessionKeys.agentOf(session.ref()), deadline)) {
      String entry =
          Json.write(store.entry(session.ref().id()).orElseThrow(() -> Refs.gone(session.ref())));
      parts.content(ENTRY, Sha256.of(entry), out -> out.write(entry.getBytes(UTF_8)));
      store.addTranscripts(session, parts);
    }
    parts.notRestored(notInABackup());
  }

  @Override
  public String notInABackup() {
    return "The backup has the conversation's settings and transcripts. It lacks attached files,"
        + " boards, traces of runs and any earlier transcript in cold storage.";
  }

  @Override
  public ConversationReader conversation(StoredSession session, Deadline deadline) {
    try (AgentStore store = open(SessionKeys.agentOf(session.ref()), deadline)) {
      return store.content(session).open(deadline);
    }
  }

  @Override
  public void list(PageRequest request) {
    SessionQuery query = request.query();
    PageCollector page = request.page();
    List<String> agents =
        agents().filter(agent -> query.profile().map(agent::equals).orElse(true)).toList();
    StoreErrors.listEach(
        agents,
        request,
        agent -> {
          try (AgentStore store = open(agent, request.deadline())) {
            store.list(query.state(), page, request.deadline());
          }
        });
    if (home.config().isRemote()) {
      page.problem(
          "OpenClaw is set up for a remote gateway, whose conversations are not in "
              + Folders.real(home.folder())
              + ". Give that gateway's address as baseUrl.");
    }
  }

  /** Returns the state folder, and each agent's database where the config says where those are. */
  List<Path> paths() {
    List<Path> paths = new ArrayList<>(List.of(home.folder()));
    StoreErrors.orReport(() -> agents().map(this::database).forEach(paths::add), unknown -> {});
    return paths;
  }

  /** Returns the database of a conversation's agent, or without one the older releases' index. */
  Path fileOf(SessionRef ref) {
    String agent = SessionKeys.agentOf(ref);
    return StoreFiles.exists(database(agent)) ? database(agent) : jsonIndex(agent);
  }

  private Path jsonIndex(String agent) {
    return home.agents().resolve(agent).resolve("sessions/sessions.json");
  }

  private Stream<String> agents() {
    return StoreFiles.folderNames(home.agents()).filter(SessionKeys::isAgent);
  }

  private Path database(String agent) {
    return home.agents().resolve(agent).resolve("agent").resolve("openclaw-agent.sqlite");
  }

  /** Older releases have the database file too, but keep no conversations in it. */
  private AgentStore open(String agent, Deadline deadline) {
    DatabaseStore database = openDatabase(agent, deadline);
    return database.isAbsent() ? new JsonStore(agent, jsonIndex(agent)) : database;
  }

  private DatabaseStore openDatabase(String agent, Deadline deadline) {
    return new DatabaseStore(agent, database(agent), databases, deadline);
  }
}
