/** One small object for each verb, which says what the verb needs and what proves it. */
@NullMarked
package dev.sessioncontrol.core.internal.verbs;

import org.jspecify.annotations.NullMarked;
