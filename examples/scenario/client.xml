<utility_space>
  <objective index="0" name="party" type="objective">
    <issue index="1" name="venue" type="discrete">
      <item index="1" value="barn" evaluation="2"/>
      <item index="2" value="hotel" evaluation="7"/>
      <item index="3" value="riverboat" evaluation="10"/>
    </issue>
    <issue index="2" name="menu" type="discrete">
      <item index="1" value="buffet" evaluation="4"/>
      <item index="2" value="banquet" evaluation="10"/>
      <item index="3" value="barbecue" evaluation="8"/>
    </issue>
    <issue index="3" name="music" type="discrete">
      <item index="1" value="none" evaluation="1"/>
      <item index="2" value="DJ" evaluation="6"/>
      <item index="3" value="live band" evaluation="10"/>
    </issue>
    <issue index="4" name="fee" type="integer" lowerbound="40" upperbound="60">
      <evaluator ftype="linear" offset="1" slope="-0.05"/>
    </issue>
    <weight index="1" value="0.35"/>
    <weight index="2" value="0.15"/>
    <weight index="3" value="0.3"/>
    <weight index="4" value="0.2"/>
  </objective>
  <reservation value="0.35"/>
</utility_space>
