package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.HarnessAdapter;
import java.util.Optional;

/** Tells the user of a harness that is newer than any that its adapter was tested on. Pure. */
final class TestedVersions {
  private TestedVersions() {}

  static Optional<Notice> notice(HarnessAdapter adapter, String reported) {
    Optional<Version> found = Version.find(reported);
    return adapter.testedVersions().stream()
        .flatMap(tested -> Version.find(tested).stream())
        .reduce((one, other) -> one.isBefore(other) ? other : one)
        .filter(newest -> found.isPresent() && newest.isBefore(found.get()))
        .map(
            newest ->
                Notice.of(
                    Notice.UNTESTED_VERSION,
                    "%s %s is newer than %s, the newest that this library was tested on."
                        .formatted(adapter.id(), found.orElseThrow(), newest)));
  }
}
