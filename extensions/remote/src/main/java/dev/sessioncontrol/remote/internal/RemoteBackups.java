package dev.sessioncontrol.remote.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.MalformedJson;
import dev.sessioncontrol.json.internal.ValueReader;
import dev.sessioncontrol.json.internal.ValueWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The backups that a server keeps. Each goes by its id, so no path is sent. */
record RemoteBackups(Client client) {
  private static final int PAGE = 5000;

  private record Page(
      List<SessionBackup> backups, List<Notice> problems, @Nullable String nextCursor) {
    static Page read(JsonObject answer) {
      Page page =
          new Page(
              answer.objects("backups", ValueReader::backup),
              answer.optionalObjects("problems", ValueReader::notice),
              answer.optionalText("next_cursor").orElse(null));
      if (page.backups.isEmpty() && page.nextCursor != null) {
        throw new MalformedJson("a page that is not the last has no backups");
      }
      return page;
    }
  }

  /** Refuses a server that keeps none. */
  static RemoteBackups of(Client client) {
    client.requireCopies("backups");
    return new RemoteBackups(client);
  }

  SessionBackup backup(SessionRef ref) {
    return change("sessions.backup", ValueWriter.ref(ref, "session"), RemoteBackups::written);
  }

  Optional<SessionBackup> backupIfChanged(SessionRef ref) {
    return change(
        "sessions.backup",
        ValueWriter.ref(ref, "session").with("if_changed", true),
        answer -> answer.flag("changed") ? Optional.of(written(answer)) : Optional.empty());
  }

  List<SessionBackup> list(Consumer<Notice> onUnreadable) {
    List<SessionBackup> all = new ArrayList<>();
    String cursor = null;
    do {
      Page page =
          client.read(
              "sessions.backups",
              JsonMap.of("limit", PAGE).with("cursor", cursor),
              Patience.forCopying(client.timeout),
              Client.LARGEST_ANSWER,
              Page::read);
      all.addAll(page.backups());
      page.problems().forEach(onUnreadable);
      cursor = page.nextCursor();
    } while (cursor != null);
    return List.copyOf(all);
  }

  Stream<SessionEntry> entries(SessionBackup backup) {
    return RemoteEntries.stream(client, backup);
  }

  void discard(SessionBackup backup) {
    change(
        "sessions.discard",
        JsonMap.of("backup", backup.id()),
        answer -> {
          if (!answer.flag("discarded")) {
            throw new MalformedJson("it has neither discarded the backup nor said why");
          }
          return backup;
        });
  }

  private <T> T change(String method, JsonMap params, Function<JsonObject, T> reader) {
    String call = UUID.randomUUID().toString();
    return client.change(method, params, call, Patience.forCopying(client.timeout), reader);
  }

  private static SessionBackup written(JsonObject answer) {
    return ValueReader.backup(answer.object("backup"));
  }
}
