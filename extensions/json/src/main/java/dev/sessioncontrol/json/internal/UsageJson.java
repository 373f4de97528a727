package dev.sessioncontrol.json.internal;

import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import java.math.BigDecimal;

/** Writes and reads a report of usage. A figure that is not known has no key. */
public final class UsageJson {
  private UsageJson() {}

  public static JsonMap write(UsageReport report) {
    return new JsonMap()
        .withEach("groups", report.groups(), UsageJson::write)
        .with("total", write(report.total()))
        .withEach("problems", report.problems(), ValueWriter::problem);
  }

  private static JsonMap write(UsageGroup group) {
    return JsonMap.of("key", group.key())
        .with("row", group.row().map(ValueWriter::row))
        .with("conversations", group.conversations())
        .with("bytes", group.bytes())
        .withAll(EntryJson.write(group.tokens()))
        .with("cost", group.cost().map(UsageJson::withItsTens));
  }

  public static UsageReport read(JsonObject json) {
    return UsageReport.of(
        json.objects("groups", UsageJson::readGroup),
        readGroup(json.object("total")),
        json.optionalObjects("problems", ValueReader::problem));
  }

  private static UsageGroup readGroup(JsonObject json) {
    return UsageGroup.builder()
        .key(json.optionalText("key").orElse(null))
        .row(json.optionalObject("row").map(ValueReader::row).orElse(null))
        .conversations(json.integer("conversations"))
        .bytes(json.optionalLong("bytes").orElse(null))
        .tokens(EntryJson.readTokens(json))
        .cost(json.optionalDecimal("cost").orElse(null))
        .build();
  }

  /** A group's cost has no trailing zeros, so twenty dollars would be written as 2E+1. */
  private static BigDecimal withItsTens(BigDecimal cost) {
    return cost.scale() < 0 ? cost.setScale(0) : cost;
  }
}
