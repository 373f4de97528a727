package dev.sessioncontrol.internal;

import dev.sessioncontrol.spi.Observation;
import java.util.function.Predicate;

/**
 * An attempt that must know, while it observes, whether a conversation needs nothing done to it.
 * Core hands it the verb's own test before the first look, so that the rule is written once.
 */
public interface WantedStateAware {
  void useWantedState(Predicate<Observation> holdsAlready);
}
