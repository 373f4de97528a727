package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.TestedVersions;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * All that differs between OpenCode 1 and OpenCode 2. They have the same command and database file,
 * and each keeps tables of its own in it: after version 2 has copied the sessions once, nothing
 * that one does reaches the other.
 */
record Generation(int major, String testedVersion, Tables tables, Routes routes, Launch launch) {
  static Generation one() {
    return new Generation(1, "1.19.5", new Tables1(), new Routes1(), new Launch.Version1());
  }

  static Generation two() {
    return new Generation(2, "2.2.5", new Tables2(), new Routes2(), new Launch.Version2());
  }

  /** Returns them oldest first. */
  static List<Generation> all() {
    return List.of(one(), two());
  }

  /**
   * Returns that of a program or a server, or nothing for one that is later than any known. One
   * that states no version is taken for the first, whose options and routes a later one rejects.
   */
  static Optional<Generation> of(Optional<Version> version) {
    int major = version.map(Version::major).orElse(1);
    return all().stream().filter(known -> major <= known.major).findFirst();
  }

  /** Returns the newest that has its tables in a database. */
  static Optional<Generation> of(Sqlite database) {
    return all().stream()
        .filter(known -> database.hasTable(known.tables.sessions()))
        .reduce((older, newer) -> newer);
  }

  /** Returns the refusal of a program or a server that has no generation here. */
  static SessionControlException tooLate(Reason reason, Object what, Version version) {
    return SessionControlException.of(
        reason,
        "%s is OpenCode %s, and this library works only with versions 1 and 2. Use OpenCode itself, or a later release of this library."
            .formatted(what, version));
  }

  /** Core compares a version only with the newest that was tested, and so passes a later 1.x. */
  static Optional<Notice> untested(String version) {
    String name = HarnessId.OPENCODE.toString();
    return TestedVersions.notice(name, OpenCodeHarness.testedVersions(), version).isPresent()
        ? Optional.empty()
        : of(Version.find(version))
            .flatMap(own -> TestedVersions.notice(name, List.of(own.testedVersion), version));
  }

  /** Returns the engine whose messages this generation imports and forks. */
  Engine engine() {
    return major == 1 ? Engine.CLASSIC : Engine.VERSION_2;
  }

  /** Returns whether it imports through its program. The other way is a route. */
  boolean importsByCommand() {
    return major == 1;
  }

  /** Says what its import would not bring back of a session, given that one's own record. */
  void noteLosses(SessionRow row, JsonNode info, OptionalLong apiMessages, PartCollector parts) {
    if (importsByCommand()) {
      Importer1.noteLosses(row, parts);
    } else {
      Importer2.noteLosses(row, info, apiMessages, parts);
    }
  }

  @Override
  public String toString() {
    return "OpenCode " + major;
  }
}
