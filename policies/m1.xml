<?xml version="1.0" encoding="UTF-8"?>
<!--
  A saving matrix: shrinks hard while little is live and collection is cheap.
  These numbers are jheft's own. M1 was published as a description and a plot, without numbers. They are derived
  from jikes.xml: up to 7% of time in GC and 60% live, the factors are lower; elsewhere they are the same.
-->
<policy name="m1" version="1">
  <heap strategy="matrix">
    <matrix live-ratios="    0%  10%  30%  60%  80% 100%">
      <row gc-share="0%">  0.55 0.55 0.65 0.85 1.00 1.00</row>
      <row gc-share="1%">  0.55 0.55 0.65 0.85 1.00 1.00</row>
      <row gc-share="2%">  0.65 0.65 0.75 0.90 1.00 1.00</row>
      <row gc-share="7%">  0.85 0.85 0.95 1.00 1.20 1.20</row>
      <row gc-share="15%"> 1.00 1.00 1.20 1.25 1.35 1.30</row>
      <row gc-share="40%"> 1.00 1.00 1.25 1.30 1.50 1.50</row>
      <row gc-share="100%">1.00 1.00 1.25 1.30 1.50 1.50</row>
    </matrix>
  </heap>
</policy>
