/** The skeleton of an adapter, which holds the rules that are the same for every harness. */
@NullMarked
package dev.sessioncontrol.support.internal.harness;

import org.jspecify.annotations.NullMarked;
