package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.TestedVersions;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * All that differs between OpenCode 1 and OpenCode 2. They have the same command and database file,
 * and each keeps tables of its own in it: after version 2 has copied the sessions once, nothing
 * that one does reaches the other.
 *
 * @param number that of OpenCode's major version, whatever the product calls its own
 */
record Generation(Product product, int number, Tables tables, Routes routes, Launch launch) {
  static Generation first(Product product) {
    return new Generation(product, 1, new Tables1(), new Routes1(product), new Launch.Version1());
  }

  /** Returns them oldest first. */
  static List<Generation> all(Product product) {
    return product.hasGeneration2()
        ? List.of(
            first(product),
            new Generation(product, 2, new Tables2(), new Routes2(), new Launch.Version2()))
        : List.of(first(product));
  }

  /**
   * Returns that of a program or a server, or nothing for one that is of none that is known. One
   * that states no version is taken for a version 1, whose options and routes a later one rejects.
   */
  static Optional<Generation> of(Product product, Optional<Version> version) {
    int major = majorOf(version);
    return all(product).stream()
        .filter(known -> product.oldestMajor() <= major && major <= known.major())
        .findFirst();
  }

  /** Returns the newest that has its tables in a database. */
  static Optional<Generation> of(Product product, Sqlite database) {
    return all(product).stream()
        .filter(known -> database.hasTable(known.tables.sessions()))
        .reduce((older, newer) -> newer);
  }

  /** Returns the refusal of a program or a server that has no generation here. */
  static SessionControlException unknown(
      Product product, Reason reason, Object what, Optional<Version> version) {
    if (majorOf(version) < product.oldestMajor()) {
      return SessionControlException.of(
          reason,
          "%s is not %s: it states %s. It is another program, or too old for this library."
              .formatted(
                  what, first(product), version.map("version %s"::formatted).orElse("no version")));
    }
    return SessionControlException.of(
        reason,
        "%s is %s %s, and this library works only with %s %s. Use %2$s itself, or a later release of this library."
            .formatted(
                what,
                product,
                version.orElseThrow(),
                product.hasGeneration2() ? "versions" : "version",
                majors(product, " and ")));
  }

  /** Core compares a version only with the newest that was tested, and so passes a later 1.x. */
  static Optional<Notice> untested(Product product, String version) {
    String name = product.id().toString();
    return TestedVersions.notice(name, product.testedVersions(), version).isPresent()
        ? Optional.empty()
        : of(product, Version.find(version))
            .flatMap(own -> TestedVersions.notice(name, List.of(own.testedVersion()), version));
  }

  /** Lists the major versions that are known, for a message. */
  static String majors(Product product, String between) {
    return String.join(
        between, all(product).stream().map(known -> Integer.toString(known.major())).toList());
  }

  private static int majorOf(Optional<Version> version) {
    return version.map(Version::major).orElse(1);
  }

  String testedVersion() {
    return product.testedVersions().get(number - 1);
  }

  /** Returns the product's own major version. */
  int major() {
    return majorOf(Version.find(testedVersion()));
  }

  /** Returns the engine whose messages this generation imports and forks. */
  Engine engine() {
    return number == 1 ? Engine.CLASSIC : Engine.VERSION_2;
  }

  /** Returns whether it imports through its program. The other way is a route. */
  boolean importsByCommand() {
    return number == 1;
  }

  /** Says what its import would not bring back of a session, given that one's own record. */
  void noteLosses(SessionRow row, JsonNode info, OptionalLong apiMessages, PartCollector parts) {
    if (importsByCommand()) {
      Importer1.noteLosses(this, row, parts);
    } else {
      Importer2.noteLosses(row, info, apiMessages, parts);
    }
  }

  @Override
  public String toString() {
    return product + " " + major();
  }
}
