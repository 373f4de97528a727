package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.PartCollector.Content;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/**
 * {@code opencode import}, since version 1 has no route for that. It takes the session's folder
 * from its own, adds one row at a time, passes over rows that are there, and moves a session that
 * is.
 */
record Importer1(OpenCodeProgram program, Generation generation, DatabaseStore store)
    implements Importer {
  /** The import holds the whole file as one string, and then as objects. */
  private static final long LONGEST_SURE = 1L << 30;

  private static final int LONGEST_CONFIGURATION = 16 << 20;
  private static final Set<String> IDS = Set.of("info", "parts", "id", "messageID");

  /** Says what may keep a session from coming back. */
  static void noteLosses(Generation generation, SessionRow row, PartCollector parts) {
    row.cwd()
        .filter(folder -> existing(folder).isEmpty())
        .map(Text::quoted)
        .map(
            folder ->
                "%s imports a session only once its folder is there, and %s was not."
                    .formatted(generation, folder))
        .ifPresent(parts::notRestored);
    if (row.sizeBytes().orElse(0) > LONGEST_SURE) {
      parts.notRestored(
          "Session %s has over 1 GiB, which may be more than %s's import can hold."
              .formatted(row.ref().id(), generation.product()));
    }
  }

  /** Says why nothing can be imported into the store of a server elsewhere. */
  static String cannotReach(ServerStore served) {
    return Generation.first(served.product())
        + " imports only through its program, and the database of "
        + served.location()
        + " is not the one found here. Do this on the server's machine, or configure its"
        + " database as the home.";
  }

  @Override
  public String ran() {
    return command(List.of("import", "--pure", "FILE"), Path.of(""), Map.of()).line();
  }

  /**
   * That is so if its rows are the first of the backup's, it has no others, and none was removed.
   */
  @Override
  public boolean isUnfinished(KeptSession kept, StoredSession stored, Deadline deadline) {
    boolean isInPlace =
        stored.folder().equals(existing(kept.folder()).map(Path::toString).orElse(kept.folder()));
    return isInPlace
        && stored.row().createdAt().equals(kept.row().createdAt())
        && store.read(
            deadline,
            (database, tables) ->
                !hasLostRows(database, kept) && hasOnlyTheFirstRows(database, kept));
  }

  /** The import logs nothing, and a delete of the session clears its log. */
  private static boolean hasLostRows(Sqlite database, KeptSession kept) {
    return database.hasTable("event")
        && database.exists(
            "SELECT 1 FROM event WHERE aggregate_id = ? AND type LIKE 'message.%removed%'",
            kept.id());
  }

  private static boolean hasOnlyTheFirstRows(Sqlite database, KeptSession kept) {
    AtomicLong leading = new AtomicLong();
    AtomicBoolean lacksOne = new AtomicBoolean();
    forEachRow(
        kept,
        (table, id) -> {
          if (!lacksOne.get() && owner(database, table, id).filter(kept.id()::equals).isPresent()) {
            leading.incrementAndGet();
          } else {
            lacksOne.set(true);
          }
        });
    String count =
        "SELECT (SELECT count(*) FROM message WHERE session_id = ?1)"
            + " + (SELECT count(*) FROM part WHERE session_id = ?1) AS stored";
    return lacksOne.get()
        && database.query(count, kept.id()).get(0).number("stored") == leading.get();
  }

  @Override
  public void check(KeptSession kept, Snapshot.Builder snapshot, Deadline deadline) {
    Path folder = folderOf(kept);
    store.checkStartsNoTurn(kept.folder());
    if (!folder.toString().equals(kept.folder())) {
      snapshot.notice(
          Notice.NOT_RESTORED,
          "Session %s comes back in %s, to which its folder leads."
              .formatted(kept.id(), Text.quoted(folder.toString())));
    }
    // The import would add its parts to a message of another session.
    try (Sqlite database = store.open(deadline)) {
      forEachRow(
          kept,
          (table, id) -> {
            if (!owner(database, table, id).orElse(kept.id()).equals(kept.id())) {
              throw SessionControlException.of(
                  Reason.BLOCKED,
                  "The id %s in the backup of %s is in use by another session, and a restore never overwrites."
                      .formatted(Text.quoted(id), kept.id()));
            }
          });
    }
  }

  @Override
  public Receipt restore(KeptSession kept, Deadline deadline) {
    Content messages =
        out -> {
          try (InputStream array = kept.messages().open()) {
            array.transferTo(out);
          }
        };
    // A repeat finishes it, so it may be ended at any point.
    return run(kept.info(), messages, folderOf(kept), () -> false, deadline);
  }

  /** The first engine stores any text as it is given. */
  @Override
  public void check(ForkSource source) {}

  @Override
  public Receipt create(HandOver conversation, Deadline deadline) {
    JsonNode model = usualModel(conversation.folder(), deadline);
    return run(
        conversation.infoOfVersion1(generation),
        out -> JsonArrays.write(conversation.messagesOfVersion1(model), out),
        conversation.folder(),
        () -> hasBegun(conversation),
        deadline);
  }

  /** A repeat would make another session, so one that is begun must be finished. */
  private boolean hasBegun(HandOver conversation) {
    try {
      return Interrupts.putAside(
          () -> store.find(conversation.id(), Deadline.after(Duration.ofSeconds(3))).isPresent());
    } catch (SessionControlException e) {
      return true;
    }
  }

  private Receipt run(
      ObjectNode info, Content messages, Path folder, BooleanSupplier halfway, Deadline deadline) {
    try (ScratchHome scratch = ScratchHome.create()) {
      Path file =
          scratch.write(
              "session.json",
              out -> JsonArrays.writeWithMessages(Json.object().set("info", info), messages, out));
      // At the last moment, since version 2 may have taken the store over meanwhile.
      program.generationFor(store, deadline);
      return program
          .processes()
          .change(
              command(
                  List.of("import", "--pure", file.toString()),
                  folder,
                  Map.of(generation.product().variable("DISABLE_PROJECT_CONFIG"), "1")),
              this::receipt,
              halfway,
              deadline);
    } catch (IOException e) {
      return Receipt.notSent(
          Reason.DOOR_FAILED,
          "The file for `%s import` could not be written: %s."
              .formatted(word(), FileErrors.why(e)));
    }
  }

  /** The errors of a configuration quote its text, so they are not repeated. */
  private Receipt receipt(ChildProcesses.Exit exit) {
    return exit.code() != 0 && exit.stderr().toLowerCase(Locale.ROOT).contains("config")
        ? Receipt.refused(
            Reason.DOOR_FAILED,
            "`%s import` could not load its configuration. Run `%<s` to see what is wrong there."
                .formatted(word()))
        : exit.toReceipt(word() + " import", exit.code() == 0);
  }

  private String word() {
    return generation.product().word();
  }

  /**
   * Returns the model that is configured for a folder, else the one of the latest prompt, else a
   * missing node. Every prompt must name one, and the next turn takes that unless it is given one.
   */
  private JsonNode usualModel(Path folder, Deadline deadline) {
    Command ask = command(List.of("debug", "config", "--pure"), folder, Map.of());
    String settings =
        program.processes().run(ask, new byte[0], LONGEST_CONFIGURATION, deadline).stdout();
    String[] named = Json.parse(settings, "model"::equals).path("model").asText().split("/", 2);
    if (named.length == 2) {
      return Json.object().put("providerID", named[0]).put("modelID", named[1]);
    }
    String latest =
        """
        SELECT data -> 'model' AS model FROM message
        WHERE session_id = (
          SELECT id FROM session s WHERE parent_id IS NULL
            AND EXISTS (SELECT 1 FROM message WHERE session_id = s.id)
          ORDER BY time_updated DESC LIMIT 1)
        AND json_valid(data) AND data ->> 'role' = 'user' ORDER BY time_created DESC
        """;
    return store
        .read(deadline, (database, tables) -> database.first(latest))
        .map(row -> row.json("model"))
        .orElse(MissingNode.getInstance());
  }

  private Command command(List<String> arguments, Path folder, Map<String, String> more) {
    Map<String, String> environment = program.environmentOn(store.store());
    environment.put("PWD", folder.toString());
    environment.putAll(more);
    return new Command(program.locate(), arguments, environment, folder);
  }

  /** Visits the table and the id of each row, in the order in which the import adds them. */
  private static void forEachRow(KeptSession kept, BiConsumer<String, String> visitor) {
    kept.skim(
        IDS,
        message -> {
          JsonNode id = message.at("/info/id");
          visitor.accept("message", id.asText());
          for (JsonNode part : message.path("parts")) {
            if (!part.path("messageID").equals(id)) {
              throw KeptSession.altered(kept.row(), "a part belongs to another message");
            }
            visitor.accept("part", part.path("id").asText());
          }
        });
  }

  private static Optional<String> owner(Sqlite database, String table, String id) {
    return database
        .first("SELECT session_id FROM " + table + " WHERE id = ?", id)
        .map(row -> row.textOrEmpty("session_id"));
  }

  private Path folderOf(KeptSession kept) {
    return existing(kept.folder())
        .orElseThrow(
            () ->
                Checks.badArgument(
                    "%s imports a session only in its folder, and there is no %s for %s. Create that, even empty, and restore again."
                        .formatted(generation, Text.quoted(kept.folder()), kept.id())));
  }

  /** Returns the real path of a stored folder, if this machine has it. */
  private static Optional<Path> existing(String folder) {
    File file = new File(folder);
    return file.isAbsolute() && file.isDirectory()
        ? Optional.of(Folders.real(file.toPath()))
        : Optional.empty();
  }
}
