package dev.sessioncontrol.core.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.SortKey;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A listing's cursor. As text it also has a version and a hash of the filters.
 *
 * @param lastKeys the last key that each harness gave, so that one which failed on a page resumes
 *     where it stopped and loses no row
 * @param unfinished the harnesses that are known to have more rows
 */
record ListCursor(Map<HarnessId, SortKey> lastKeys, Set<HarnessId> unfinished) {
  private static final int VERSION = 2;

  String encode(SessionQuery query) {
    return encode(hashOfFilters(query));
  }

  String encode(SearchQuery query) {
    return encode(hashOf(query));
  }

  private String encode(int hashOfQuery) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeByte(VERSION);
      out.writeInt(hashOfQuery);
      out.writeShort(lastKeys.size());
      for (SortKey key : lastKeys.values()) {
        out.writeUTF(key.ref().harness().value());
        out.writeUTF(key.ref().profile().orElse(""));
        out.writeUTF(key.ref().id());
        Instant time = key.updatedAt();
        out.writeLong(time.getEpochSecond());
        out.writeInt(time.getNano());
      }
      out.writeShort(unfinished.size());
      for (HarnessId harness : unfinished) {
        out.writeUTF(harness.value());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return CursorText.encode(bytes.toByteArray());
  }

  static ListCursor decode(SessionQuery query) {
    return decode(query, hashOfFilters(query), "cursor comes from a listing with other filters.");
  }

  static ListCursor decode(SearchQuery query) {
    return decode(
        query.filters(),
        hashOf(query),
        "cursor comes from a search with another text or other filters.");
  }

  private static ListCursor decode(SessionQuery query, int hashOfQuery, String ifOther) {
    String cursor = query.cursor().orElse(null);
    if (cursor == null) {
      return new ListCursor(Map.of(), Set.of());
    }
    byte[] bytes = CursorText.decode(cursor).orElseThrow(ListCursor::malformed);
    Map<HarnessId, SortKey> lastKeys = new HashMap<>();
    Set<HarnessId> unfinished = new HashSet<>();
    int hash;
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      int version = in.readByte();
      if (version < 1 || version > VERSION) {
        throw malformed();
      }
      hash = in.readInt();
      for (int left = in.readUnsignedShort(); left > 0; left--) {
        HarnessId harness = HarnessId.of(in.readUTF());
        String profile = in.readUTF();
        SessionRef ref = SessionRef.of(harness, in.readUTF(), profile.isEmpty() ? null : profile);
        lastKeys.put(harness, SortKey.of(Instant.ofEpochSecond(in.readLong(), in.readInt()), ref));
      }
      for (int left = version == 1 ? 0 : in.readUnsignedShort(); left > 0; left--) {
        unfinished.add(HarnessId.of(in.readUTF()));
      }
    } catch (IOException
        | IllegalArgumentException
        | DateTimeException
        | ArithmeticException
        | SessionControlException e) {
      throw malformed();
    }
    Checks.require(hash == hashOfQuery, ifOther + " Repeat them, or start with no cursor.");
    return new ListCursor(lastKeys, unfinished);
  }

  /**
   * The limit may change between pages. So may the times, which a caller that means "older than 30
   * days" works out anew for each.
   */
  private static int hashOfFilters(SessionQuery query) {
    String filters =
        Stream.of(
                query.harnesses(),
                query.profile().orElse(""),
                query.cwd().map(Path::toString).orElse(""),
                query.under().map(Path::toString).orElse(""),
                query.search().orElse(""),
                query.state(),
                query.children(),
                query.updatedBefore().isPresent())
            .map(filter -> filter + "\0")
            .collect(joining());
    // These count only when they are set, so that a cursor of release 0.1.0 keeps its hash.
    String later =
        (query.missingCwd() ? "missing\0" : "")
            + (query.updatedAfter().isPresent() ? "after\0" : "");
    return (int) CursorText.checksum(filters + later);
  }

  private static int hashOf(SearchQuery query) {
    return (int)
        CursorText.checksum(
            hashOfFilters(query.filters()) + " " + query.tools() + " " + query.text());
  }

  private static SessionControlException malformed() {
    return Checks.badArgument("cursor is not one that a listing returned. Start with no cursor.");
  }
}
