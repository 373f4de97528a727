package dev.sessioncontrol.history.internal;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.MalformedJson;
import dev.sessioncontrol.json.internal.ValueReader;
import dev.sessioncontrol.json.internal.ValueWriter;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a backup says of itself. It is written last, with a checksum of its own.
 *
 * @param conversations the one that was asked for, then its children
 */
record Manifest(Instant createdAt, String stamp, List<Conversation> conversations) {
  static final String NAME = "manifest.json";
  static final String CHECKSUM_NAME = "manifest.sha256";
  static final int VERSION = 1;
  static final int MOST_BYTES = 8 * 1024 * 1024;

  /** The limit on all that a backup holds, unpacked. */
  static final long MOST_UNPACKED = 64L * 1024 * 1024 * 1024;

  /** One entry of the zip file. */
  record Packed(String path, long size, String sha256, Instant modifiedAt) {
    private JsonMap toJson() {
      return JsonMap.of("path", path)
          .with("size_bytes", size)
          .with("sha256", sha256)
          .with("modified_at", modifiedAt);
    }

    private static Packed read(JsonObject json) {
      long size =
          json.optionalLong("size_bytes")
              .filter(given -> given >= 0)
              .orElseThrow(() -> new MalformedJson("a part has no size"));
      return new Packed(json.text("path"), size, json.text("sha256"), json.time("modified_at"));
    }
  }

  /** One conversation, with its parts by the names that its adapter gave them. */
  record Conversation(
      SessionRow row, Packed entries, Map<String, Packed> parts, List<String> notRestored) {
    private JsonMap toJson() {
      return JsonMap.of("row", ValueWriter.row(row))
          .with("entries", entries.toJson())
          .withEach(
              "parts",
              List.copyOf(parts.entrySet()),
              part -> JsonMap.of("name", part.getKey()).withAll(part.getValue().toJson()))
          .with("not_restored", notRestored);
    }

    private static Conversation read(JsonObject json) {
      Map<String, Packed> parts = new LinkedHashMap<>();
      for (JsonObject part : json.objects("parts", each -> each)) {
        String name = part.text("name");
        if (!isPlain(name) || parts.put(name, Packed.read(part)) != null) {
          throw new MalformedJson(
              "the part " + Text.quoted(name) + " is there twice, or is no plain relative path");
        }
      }
      return new Conversation(
          ValueReader.row(json.object("row")),
          Packed.read(json.object("entries")),
          parts,
          json.texts("not_restored"));
    }
  }

  /** Returns whether a name stays below any folder that it is resolved in, on this system. */
  static boolean isPlain(String name) {
    String forbidden = Platform.isWindows() ? "\\:\0" : "\0";
    return name.chars().noneMatch(each -> forbidden.indexOf(each) >= 0)
        && Stream.of(name.split("/", -1)).noneMatch(step -> step.matches("[. ]*"));
  }

  /** Reads a manifest whose version has been checked. */
  static Manifest read(JsonObject json) {
    List<Conversation> conversations = json.objects("conversations", Conversation::read);
    if (conversations.isEmpty()
        || conversations.stream().map(each -> each.row().ref()).distinct().count()
            < conversations.size()) {
      throw new MalformedJson("it names no conversation, or one twice");
    }
    return new Manifest(json.time("created_at"), json.text("stamp"), conversations);
  }

  SessionRow row() {
    return conversations.get(0).row();
  }

  List<Packed> packed() {
    return conversations.stream()
        .flatMap(each -> Stream.concat(Stream.of(each.entries()), each.parts().values().stream()))
        .toList();
  }

  byte[] toBytes() {
    return JsonValues.frame(
        JsonMap.of("format_version", VERSION)
            .with("created_at", createdAt)
            .with("row", ValueWriter.row(row()))
            .with("stamp", stamp)
            .withEach("conversations", conversations, Conversation::toJson));
  }
}
